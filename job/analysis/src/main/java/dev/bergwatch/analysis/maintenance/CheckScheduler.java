package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.connectors.concurrent.RateLimiter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Which table's check is next, and whether the rate allows it. One entry for each table at most.
 */
final class CheckScheduler {

  private final TreeSet<Entry> byTime =
      new TreeSet<>(Comparator.comparingLong(Entry::dueMs).thenComparing(Entry::tableId));
  private final Map<String, Entry> byTable = new HashMap<>();
  private final RateLimiter rate;

  private record Entry(long dueMs, String tableId) {}

  CheckScheduler(double checksPerSecond) {
    this.rate = new RateLimiter(checksPerSecond, 1000);
  }

  /** {@link Long#MAX_VALUE} takes the table off. One that is overdue already keeps its place. */
  void set(String tableId, long dueMs, long nowMs) {
    Entry earlier = byTable.remove(tableId);
    if (earlier != null) {
      byTime.remove(earlier);
    }
    if (dueMs != Long.MAX_VALUE) {
      Entry entry =
          new Entry(
              dueMs > nowMs ? dueMs : Math.min(nowMs, earlier == null ? nowMs : earlier.dueMs()),
              tableId);
      byTable.put(tableId, entry);
      byTime.add(entry);
    }
  }

  /** Removes and returns the table that has been due longest, if the rate allows one more. */
  @Nullable String next(long nowMs) {
    if (!anyDue(nowMs) || !rate.tryAcquire(nowMs)) {
      return null;
    }

    String tableId = byTime.pollFirst().tableId();
    byTable.remove(tableId);
    return tableId;
  }

  List<String> tables() {
    return List.copyOf(byTable.keySet());
  }

  boolean anyDue(long nowMs) {
    return !byTime.isEmpty() && byTime.first().dueMs() <= nowMs;
  }

  int dueCount(long nowMs) {
    return byTime.headSet(new Entry(nowMs + 1, "")).size();
  }
}
