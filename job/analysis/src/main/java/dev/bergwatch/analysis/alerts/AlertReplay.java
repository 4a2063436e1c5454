package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.feed.TableFeed;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.TableCurrent;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What {@code replay --alerts} prints: the job's rules, with commit times for a clock. */
public final class AlertReplay {
  private static final long HOUR_MS = Duration.ofHours(1).toMillis();

  /** Six weeks. By then, whatever a silence leads to has happened. */
  private static final int MAX_STEPS = 1008;

  private final Consumer<Event> rules;
  private final boolean hourly;
  private @Nullable Event versionEnd;

  private AlertReplay(Consumer<Event> rules, boolean hourly) {
    this.rules = rules;
    this.hourly = hourly;
  }

  /** As {@link TableFeed#replay}, with the silences between versions and up to now. */
  public static void run(
      AlertSettings settings, Consumer<Consumer<Event>> history, Consumer<Event> out) {
    TableState state =
        new TableRules(settings, table -> false, () -> {})
            .replay(
                rules -> {
                  AlertReplay replay =
                      new AlertReplay(rules, settings.data().timedRules().findAny().isPresent());
                  history.accept(replay::accept);
                  replay.quietUntil(System.currentTimeMillis());
                },
                out);
    if (state != null) {
      state.grouping.closeAll(out);
    }
  }

  private void accept(Event event) {
    if (event.type() == EventType.TABLE_HISTORY) {
      rules.accept(event);
      return;
    }
    // After a gap, the silence may be that of the versions that were lost.
    if (versionEnd != null && event.type() != EventType.GAP_DETECTED) {
      quietUntil(event.decode().time().toEpochMilli());
    }
    versionEnd = event.type() == EventType.VERSION_COMPLETED ? event : null;
    rules.accept(event);
  }

  /** Stands in for the polls that would have found nothing since the last version. */
  private void quietUntil(long timeMs) {
    if (versionEnd != null) {
      EventScope last = EventScope.causedBy(versionEnd.tableId(), versionEnd.decode());
      long hours = hourly ? Math.min(MAX_STEPS, (timeMs - last.timeMs() - 1) / HOUR_MS) : 0;
      for (long hour = 1; hour <= hours; hour++) {
        poll(last, last.timeMs() + hour * HOUR_MS);
      }
      poll(last, timeMs);
    }
  }

  private void poll(EventScope last, long timeMs) {
    rules.accept(
        last.at(timeMs, last.occasion()).event(EventType.TABLE_CURRENT, new TableCurrent(null)));
  }
}
