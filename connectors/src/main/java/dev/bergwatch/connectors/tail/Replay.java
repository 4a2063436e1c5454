package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.event.Event;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * A table's retained history as events, by the same code as the job, but without Flink or state.
 */
public final class Replay {
  private Replay() {}

  /**
   * Reports from {@code settings.start()} to the head. The ids are those of a job that first saw
   * the table under this name.
   */
  public static void run(TableHead head, TailSettings settings, Consumer<Event> out) {
    TableName name = head.name();
    AtomicReference<Cursor> cursor =
        new AtomicReference<>(
            Cursor.before(name.tableId(head.uuid(), 0), name, head.uuid(), Origin.REPLAY));
    // The head is fixed, so waiting would settle no doubt.
    Tail tail = new Tail(settings.withRewindAfter(Duration.ZERO), InstantSource.system());
    EventSink sink =
        (event, after) -> {
          if (event != null) {
            out.accept(event);
          }
          cursor.setPlain(after);
        };
    Tail.Outcome outcome;
    do {
      outcome = tail.advance(head, requireNonNull(cursor.getPlain()), sink);
    } while (outcome != Tail.Outcome.CAUGHT_UP);
  }
}
