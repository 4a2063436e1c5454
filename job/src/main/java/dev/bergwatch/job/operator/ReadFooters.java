package dev.bergwatch.job.operator;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.FeedGuard;
import dev.bergwatch.analysis.footers.FileInspector;
import dev.bergwatch.analysis.footers.FooterSettings;
import dev.bergwatch.analysis.footers.Outcome;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.policy.Masking;
import java.util.EnumSet;
import java.util.List;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.functions.async.RichAsyncFunction;
import org.jspecify.annotations.Nullable;

/** {@link FooterReads} as a Flink function. Flink checkpoints the files that are under way. */
public final class ReadFooters extends RichAsyncFunction<Event, Event> {
  private static final long serialVersionUID = 1L;

  private final FooterSettings settings;
  private final List<ConfiguredCatalog> catalogs;
  private final Masking masking;
  private final AlertSettings alerts;
  private transient @Nullable FooterReads reads;

  public ReadFooters(
      FooterSettings settings,
      List<ConfiguredCatalog> catalogs,
      Masking masking,
      AlertSettings alerts) {
    this.settings = settings;
    this.catalogs = catalogs;
    this.masking = masking;
    this.alerts = alerts;
  }

  @Override
  public void open(OpenContext context) {
    MetricGroup metrics = getRuntimeContext().getMetricGroup().addGroup("bergwatch");
    FeedGuard guard = new FeedGuard("footers", alerts, metrics.counter(FeedGuard.METRIC)::inc);
    reads = new FooterReads(settings, new FileInspector(catalogs, masking), guard);
    for (Outcome outcome : EnumSet.complementOf(EnumSet.of(Outcome.NOT_SAMPLED))) {
      metrics.counter(outcome.metric(), reads.counter(outcome));
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // An offer never fails.
  public void asyncInvoke(Event added, ResultFuture<Event> result) {
    requireNonNull(reads).offer(added).thenAccept(result::complete);
  }

  @Override
  public void close() {
    if (reads != null) {
      reads.close();
    }
  }
}
