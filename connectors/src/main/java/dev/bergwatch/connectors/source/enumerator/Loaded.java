package dev.bergwatch.connectors.source.enumerator;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.lifecycle.LoadResult;
import dev.bergwatch.connectors.source.split.Baseline;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.connectors.source.split.TableStatus;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Origin;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.Tail;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.model.event.Event;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What loading a name showed.
 *
 * @param start the cursor of a table that was there before it was watched, and is admitted now
 * @param baseline what its reader would make of the same load
 */
record Loaded(LoadResult result, @Nullable Cursor start, @Nullable Baseline baseline) {
  static final Loaded UNREADABLE = new Loaded(new LoadResult.Unreadable(), null, null);
  static final Loaded MISSING = new Loaded(new LoadResult.Missing(), null, null);

  /** A larger one is left to the reader, since it must fit a message. */
  private static final int MAX_BASELINE_BYTES = 1 << 20;

  static Loaded of(Poll.Found found, TailSettings settings, InstantSource clock) {
    TableHead head = found.head();
    Origin origin = new Origin(false, clock.millis(), head.version().ref(), null);
    Cursor start =
        Cursor.before(head.name().tableId(head.uuid(), 0), head.name(), head.uuid(), origin);
    return new Loaded(
        LoadResult.Seen.of(head),
        start,
        settings.start().equals(Start.LATEST)
            ? baseline(found, start, new Tail(settings, clock))
            : null);
  }

  /** Whether the table was admitted as {@link #start} supposes. */
  boolean isBaselineOf(Cursor admitted) {
    Origin origin = requireNonNull(admitted.origin());
    return baseline != null
        && baseline.tableId().equals(admitted.tableId())
        && !origin.created()
        && origin.predecessor() == null;
  }

  int sizeBytes() {
    return (baseline == null ? 0 : baseline.sizeBytes())
        + (result instanceof LoadResult.Seen seen ? seen.schemaJson().length() : 0);
  }

  /** Under this start, the first events are made from the head alone. */
  private static @Nullable Baseline baseline(Poll.Found found, Cursor start, Tail tail) {
    AtomicReference<Cursor> cursor = new AtomicReference<>(start);
    List<Event> events = new ArrayList<>();
    Tail.Outcome outcome;
    try {
      outcome =
          tail.advance(
              found.head(),
              start,
              (event, after) -> {
                Optional.ofNullable(event).ifPresent(events::add);
                cursor.set(after);
              });
    } catch (RuntimeException e) {
      // The reader meets the same failure, and reports it.
      return null;
    }
    Baseline baseline =
        new Baseline(
            events,
            new TableSplit(requireNonNull(cursor.get()), TableStatus.NEW, found.token(), 0));
    return outcome == Tail.Outcome.CAUGHT_UP && baseline.sizeBytes() <= MAX_BASELINE_BYTES
        ? baseline
        : null;
  }
}
