package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What {@code replay --alerts} prints: the job's rules, with commit times for a clock. */
public final class AlertReplay {
  /** Windows close by commit time alone when the clock stands still. */
  private static final long STOPPED_CLOCK = 0;

  private final TableRules rules;
  private final TableState state = new TableState();
  private final Consumer<Event> out;
  private @Nullable Event versionEnd;

  private AlertReplay(AlertSettings settings, Consumer<byte[]> out) {
    this.rules = new TableRules(settings, table -> false, () -> {});
    this.out = alert -> out.accept(alert.json());
  }

  /**
   * Derives the feed from one table's history.
   *
   * @param history plays the table's events, without the file-level ones, to a consumer
   * @param out takes one JSON line at a time
   */
  public static void run(
      AlertSettings settings, Consumer<Consumer<Event>> history, Consumer<byte[]> out) {
    AlertReplay replay = new AlertReplay(settings, out);
    history.accept(replay::accept);
    replay.quietUntil(System.currentTimeMillis());
    replay.state.folds.closeAll(replay.out);
  }

  private void accept(Event event) {
    if (!TableRules.shownToRules(event.type())) {
      return;
    }
    // After a gap, the silence may be that of the versions that were lost.
    if (versionEnd != null && event.type() != EventType.GAP_DETECTED) {
      quietUntil(event.decode().time().toEpochMilli());
    }
    versionEnd = event.type() == EventType.VERSION_COMPLETED ? event : null;
    rules.accept(state, event, STOPPED_CLOCK, out);
  }

  /** Stands in for the polls that would have found nothing since the last version. */
  private void quietUntil(long timeMs) {
    if (versionEnd != null) {
      ChangeEvent last = versionEnd.decode();
      EventScope scope =
          new EventScope(
              versionEnd.tableId(),
              last.catalog(),
              last.subject(),
              last.tableUuid(),
              last.metadataFile(),
              timeMs,
              last.id());
      rules.accept(state, scope.event(EventType.TABLE_CURRENT, new NoData()), STOPPED_CLOCK, out);
    }
  }
}
