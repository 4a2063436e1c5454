package dev.bergwatch.analysis.readiness;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.time.ZoneId;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table's periods that are not ready yet. They close in order, those without rows too. */
final class OpenPeriods {
  static final int MAX_OPEN = 2000;

  /** A longer run of empty periods follows a stray row, such as one dated 1970, and is skipped. */
  private static final int MAX_EMPTY_RUN = 1000;

  /** The same from before the table was watched, when periods only look empty. */
  private static final int MAX_UNWATCHED_RUN = 24;

  private static final long NEVER = Long.MIN_VALUE;

  private final NavigableMap<Period, Written> open = new TreeMap<>(Period.BY_END);

  /** The last that was closed or skipped. */
  private @Nullable Period closed;

  /** Set if the table had data when it was first seen. */
  private long watchedSinceMs = NEVER;

  private record Written(long rows, long lastWriteMs) {}

  void watchedSince(long timeMs) {
    watchedSinceMs = timeMs;
  }

  boolean isClosed(Period period) {
    return closed != null && period.endMs() <= closed.endMs();
  }

  boolean has(Period period) {
    return open.containsKey(period);
  }

  /** Returns false if there was no room, so that the latest period's rows were forgotten. */
  boolean add(Period period, long rows, long timeMs) {
    open.merge(
        period,
        new Written(rows, timeMs),
        (old, next) -> new Written(old.rows + rows, Math.max(old.lastWriteMs, timeMs)));
    if (open.size() <= MAX_OPEN) {
      return true;
    }
    open.pollLastEntry();
    return false;
  }

  /** The one that will close next; null before the first row. */
  @Nullable Period next(ZoneId zone) {
    Period first = open.isEmpty() ? null : open.firstKey();
    if (closed == null) {
      return first;
    }
    Period following = closed.field().periodAt(closed.endMs(), zone);
    return first != null && first.startMs() < following.endMs() ? first : following;
  }

  /** Closes what ends by this time, and hands over each period with its rows. */
  void closeThrough(long timeMs, ZoneId zone, ObjLongConsumer<Period> out) {
    close(timeMs, written -> true, zone, out);
  }

  /** The same, for periods without a write since then. An outage must not pass for quiet hours. */
  void closeQuietSince(long timeMs, ZoneId zone, ObjLongConsumer<Period> out) {
    long dataEndMs =
        open.entrySet().stream()
            // Rows that came before their period began have a wrong date, and prove nothing.
            .filter(each -> each.getKey().startMs() <= each.getValue().lastWriteMs)
            .mapToLong(each -> each.getKey().endMs())
            .max()
            .orElse(NEVER);
    close(Math.min(timeMs, dataEndMs), written -> written.lastWriteMs <= timeMs, zone, out);
  }

  private void close(
      long timeMs, Predicate<Written> done, ZoneId zone, ObjLongConsumer<Period> out) {
    for (Period next = next(zone); next != null && next.endMs() <= timeMs; next = next(zone)) {
      Written written = open.get(next);
      if (written != null && !done.test(written)) {
        return;
      }
      if (written != null || !skipsEmptyRun(next, timeMs, zone)) {
        open.remove(next);
        closed = next;
        out.accept(next, written == null ? 0 : Math.max(0, written.rows));
      }
    }
  }

  private boolean skipsEmptyRun(Period first, long timeMs, ZoneId zone) {
    long endMs = open.isEmpty() ? timeMs : Math.min(timeMs, open.firstKey().startMs());
    long unwatchedEndMs = Math.max(first.startMs(), Math.min(endMs, watchedSinceMs));
    if (endMs - first.startMs() <= MAX_EMPTY_RUN * first.lengthMs()) {
      if (unwatchedEndMs - first.startMs() <= MAX_UNWATCHED_RUN * first.lengthMs()) {
        return false;
      }
      endMs = unwatchedEndMs;
    }
    TimeField field = first.field();
    closed = field.periodAt(field.periodAt(endMs, zone).startMs() - 1, zone);
    return true;
  }

  void write(StateWriter out) {
    out.number(watchedSinceMs).optional(closed, Period::write);
    out.list(
        open.entrySet(),
        (to, entry) -> {
          Period.write(to, entry.getKey());
          to.number(entry.getValue().rows).number(entry.getValue().lastWriteMs);
        });
  }

  void read(StateReader in) {
    watchedSinceMs = in.number();
    closed = in.optional(Period::read);
    in.list(from -> Map.entry(Period.read(from), new Written(from.number(), from.number())))
        .forEach(entry -> open.put(entry.getKey(), entry.getValue()));
  }
}
