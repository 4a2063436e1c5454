package dev.bergwatch.job.operator;

import dev.bergwatch.analysis.footers.FooterSettings;
import dev.bergwatch.analysis.footers.Outcome;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Glob;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.metrics.Counter;

/** Sees every event of the source, so it looks at type, table and id, and decodes nothing. */
public final class ChooseFiles extends RichFilterFunction<Event> {
  private static final long serialVersionUID = 1L;

  private final FooterSettings settings;
  private transient Counter notSampled;

  // A table's files come in runs, so the globs are matched once for each run.
  private String lastTable = "";
  private boolean lastChosen;

  public ChooseFiles(FooterSettings settings) {
    this.settings = settings;
  }

  @Override
  public void open(OpenContext context) {
    notSampled =
        getRuntimeContext()
            .getMetricGroup()
            .addGroup("bergwatch")
            .counter(Outcome.NOT_SAMPLED.metric());
  }

  @Override
  public boolean filter(Event event) {
    if (event.type() != EventType.FILE_ADDED) {
      return false;
    }
    if (!event.key().equals(lastTable)) {
      lastTable = event.key();
      lastChosen = Glob.anyMatches(settings.tables(), lastTable);
    }
    if (lastChosen && !settings.samples(event)) {
      notSampled.inc();
      return false;
    }
    return lastChosen;
  }
}
