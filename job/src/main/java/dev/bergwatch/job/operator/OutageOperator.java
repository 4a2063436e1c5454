package dev.bergwatch.job.operator;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.CatalogTrouble;
import dev.bergwatch.analysis.alerts.FeedGuard.Call;
import dev.bergwatch.analysis.alerts.Outages;
import dev.bergwatch.analysis.alerts.StateFormats;
import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.model.event.Event;
import java.util.function.Consumer;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs {@link Outages} in one task. Its input has a single key, which is there for the timers. */
@SuppressWarnings("NullAway.Init")
public final class OutageOperator extends GuardedOperator<Event> {
  private static final long serialVersionUID = 1L;
  private static final long REVIEW_MS = 1000;

  private transient ListState<CatalogTrouble> stored;
  private transient Outages outages;

  public OutageOperator(AlertSettings alerts) {
    super("outages", alerts);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    stored =
        new CodecSerializer<>(StateFormats.CATALOG)
            .listState(context.getOperatorStateStore(), "catalogs");
    outages = new Outages(alerts, stored.get());
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    stored.update(outages.troubles());
  }

  @Override
  public void processElement(StreamRecord<Event> element) {
    run(Call.of(element.getValue(), now()), out -> outages.accept(element.getValue(), now(), out));
  }

  @Override
  protected void onTimer(Call call) {
    run(call, out -> outages.review(call.nowMs(), out));
  }

  private void run(Call call, Consumer<Consumer<Event>> step) {
    runThenEmit(call, step);
    if (!outages.troubles().isEmpty()) {
      wakeAfter(now(), REVIEW_MS);
    }
  }
}
