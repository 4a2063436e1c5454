package dev.bergwatch.analysis.anomalies;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A table's commits of new data over the last six weeks, by the hour of their commit times. */
final class HourlyHistory {
  // How far back the same time of the week, and of the day, is looked for.
  static final int WEEKS = 6;
  static final int DAYS = 28;

  static final long HOUR_MS = Duration.ofHours(1).toMillis();

  /** Two days more, for the whole of the same day six weeks ago. */
  private static final long KEPT_HOURS = (WEEKS * 7 + 2) * 24L;

  private static final long NEVER = Long.MIN_VALUE;

  /** By hours since 1970. One that is absent had no commit. */
  private final NavigableMap<Long, Activity> hours = new TreeMap<>();

  private long firstMs = NEVER;
  private long lastMs = NEVER;

  /** True while the last thing known is a gap, and not a commit. */
  private boolean afterGap;

  /**
   * What happened in some hours.
   *
   * @param loads the commits that added to the rows
   * @param longestWaitSeconds from any of the commits to the next
   * @param unknown whether commits may have been missed
   */
  record Activity(long rows, long loads, long longestWaitSeconds, boolean unknown) {
    static final Activity NONE = new Activity(0, 0, 0, false);

    Activity plus(Activity other) {
      return new Activity(
          rows + other.rows,
          loads + other.loads,
          Math.max(longestWaitSeconds, other.longestWaitSeconds),
          unknown || other.unknown);
    }
  }

  boolean isEmpty() {
    return firstMs == NEVER;
  }

  long firstMs() {
    return firstMs;
  }

  /** The time of the last commit, or of a gap after it. */
  long lastMs() {
    return lastMs;
  }

  /** A commit that is dated before the last one counts as made at the same time. */
  void add(long timeMs, long rows) {
    if (!isEmpty() && !afterGap && timeMs > lastMs) {
      merge(hourOf(lastMs), new Activity(0, 0, (timeMs - lastMs + 999) / 1000, false));
    }
    firstMs = isEmpty() ? timeMs : firstMs;
    afterGap = false;
    moveTo(timeMs);
    merge(hourOf(lastMs), new Activity(rows, rows > 0 ? 1 : 0, 0, false));
  }

  /** Commits may have been missed between the last one and this time. */
  void unknownUntil(long timeMs) {
    if (!isEmpty()) {
      long from = Math.max(hourOf(lastMs), hourOf(timeMs) - KEPT_HOURS);
      moveTo(timeMs);
      for (long hour = from; hour <= hourOf(lastMs); hour++) {
        merge(hour, new Activity(0, 0, 0, true));
      }
      afterGap = true;
    }
  }

  /** Null if the span began before the first commit, is forgotten, or holds a gap. */
  @Nullable Activity between(long startMs, long endMs) {
    if (isEmpty() || startMs < firstMs || hourOf(startMs) < hourOf(lastMs) - KEPT_HOURS) {
      return null;
    }
    Activity sum = Activity.NONE;
    for (Activity hour : hours.subMap(hourOf(startMs), hourOf(endMs)).values()) {
      sum = sum.plus(hour);
    }
    return sum.unknown() ? null : sum;
  }

  Collection<Activity> activeHours() {
    return hours.values();
  }

  /** Whether at least every other hour has had a load. */
  boolean loadsHourly() {
    long span = Math.min(KEPT_HOURS, hourOf(lastMs) - hourOf(firstMs));
    long unknown = hours.values().stream().filter(Activity::unknown).count();
    long loaded = hours.values().stream().filter(hour -> hour.loads > 0 && !hour.unknown).count();
    return 2 * loaded > span - unknown;
  }

  private void moveTo(long timeMs) {
    lastMs = Math.max(lastMs, timeMs);
    hours.headMap(hourOf(lastMs) - KEPT_HOURS).clear();
  }

  private void merge(long hour, Activity activity) {
    hours.merge(hour, activity, Activity::plus);
  }

  private static long hourOf(long timeMs) {
    return Math.floorDiv(timeMs, HOUR_MS);
  }

  void write(StateWriter out) {
    out.number(firstMs).number(lastMs).flag(afterGap).number(hours.size());
    long previous = 0;
    for (Map.Entry<Long, Activity> entry : hours.entrySet()) {
      Activity hour = entry.getValue();
      out.number(entry.getKey() - previous).number(hour.rows).number(hour.loads);
      out.number(hour.longestWaitSeconds).flag(hour.unknown);
      previous = entry.getKey();
    }
  }

  static HourlyHistory read(StateReader in) {
    HourlyHistory history = new HourlyHistory();
    history.firstMs = in.number();
    history.lastMs = in.number();
    history.afterGap = in.flag();
    long hour = 0;
    for (int left = in.integer(); left > 0; left--) {
      hour += in.number();
      history.hours.put(hour, new Activity(in.number(), in.number(), in.number(), in.flag()));
    }
    return history;
  }
}
