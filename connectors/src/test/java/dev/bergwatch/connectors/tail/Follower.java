package dev.bergwatch.connectors.tail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Follows one table as the source does, on the test's thread and clock. Every event is held to the
 * published schema, and every restore goes through the cursor's stored form.
 */
final class Follower {
  private final Supplier<TableHead> heads;
  private final List<Event> events = new ArrayList<>();
  private final List<Integer> signals = new ArrayList<>();
  private TailSettings settings;
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");
  private Tail tail;
  private Cursor cursor;
  private byte[] lastCheckpoint;

  /** For a table that is discovered now or, if {@code created}, was seen to appear. */
  Follower(Supplier<TableHead> heads, TailSettings settings, boolean created) {
    this.heads = heads;
    this.settings = settings;
    this.tail = new Tail(settings, () -> now);
    TableHead head = heads.get();
    Origin origin = new Origin(created, now.toEpochMilli(), head.version().ref(), null);
    this.cursor =
        Cursor.before(head.name().tableId(head.uuid(), 0), head.name(), head.uuid(), origin);
    this.lastCheckpoint = stored();
  }

  /** The events up to the head; none if the head is doubted. */
  List<ChangeEvent> poll() {
    return pollUntil(event -> false);
  }

  /** Stops right after the first event of this type. */
  List<ChangeEvent> pollThrough(EventType type) {
    List<ChangeEvent> polled = pollUntil(event -> event.type() == type);
    assertThat(polled).extracting(ChangeEvent::type).endsWith(type);
    return polled;
  }

  List<ChangeEvent> pollAtMost(int count) {
    int end = events.size() + count;
    return pollUntil(event -> events.size() == end);
  }

  private List<ChangeEvent> pollUntil(Predicate<Event> last) {
    List<ChangeEvent> polled = new ArrayList<>();
    EventSink sink =
        (event, after) -> {
          cursor = after;
          if (event != null && event.type().internal()) {
            signals.add(events.size());
          } else if (event != null) {
            events.add(event);
            polled.add(EventSchemas.decode(event));
            if (last.test(event)) {
              throw new Stopped();
            }
          }
        };
    try {
      while (tail.advance(heads.get(), cursor, sink) == Tail.Outcome.DECIDED) {
        cursor = read(checkpoint());
      }
    } catch (Stopped e) {
      restore(stored());
    }
    return polled;
  }

  /** Closes what is open of a table that no longer exists. */
  List<ChangeEvent> finishDropped() {
    List<ChangeEvent> closing = new ArrayList<>();
    cursor =
        tail.finish(
            null,
            cursor,
            (event, after) ->
                Optional.ofNullable(event).map(EventSchemas::decode).ifPresent(closing::add));
    return closing;
  }

  byte[] checkpoint() {
    lastCheckpoint = stored();
    return lastCheckpoint;
  }

  /** Goes back to the last checkpoint, whether a test asked for it or a decision of the tail. */
  void kill() {
    restore(lastCheckpoint);
  }

  private byte[] stored() {
    StateWriter out = StateWriter.packed();
    CursorFormat.write(out, cursor);
    assertThat(read(out.toBytes())).isEqualTo(cursor);
    return out.toBytes();
  }

  void restore(byte[] checkpoint) {
    restore(read(checkpoint));
  }

  void restore(Cursor stored) {
    cursor = stored;
    tail = new Tail(settings, () -> now);
  }

  void restartWith(TailSettings other) {
    settings = other;
    restore(checkpoint());
  }

  /** As after a restore whose Kafka transaction may have timed out. */
  void distrust() {
    cursor = cursor.distrusted();
  }

  void pass(Duration time) {
    now = now.plus(time);
  }

  /** Polls, waits until a doubted head is believed, and polls again. */
  List<ChangeEvent> pollPastDoubt() {
    assertThat(poll()).as("events while the head is in doubt").isEmpty();
    pass(settings.rewindAfter());
    return poll();
  }

  /** Everything that was emitted, repeats included. */
  List<Event> events() {
    return events;
  }

  /** The events before the signal that the table's history has ended, which must have come once. */
  List<ChangeEvent> history() {
    assertThat(signals).hasSize(1);
    return events.subList(0, signals.get(0)).stream().map(Event::decode).toList();
  }

  static Cursor read(byte[] checkpoint) {
    try {
      return StateReader.readPacked(checkpoint, "cursor", CursorFormat::read);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
