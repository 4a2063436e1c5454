package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.connectors.concurrent.RateLimiter;
import dev.bergwatch.connectors.concurrent.TimeQueue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which table's check is next, and whether the rate allows it. One entry for each table at most.
 */
final class CheckScheduler {
  private final TimeQueue queue = new TimeQueue();
  private final RateLimiter rate;

  CheckScheduler(double checksPerSecond) {
    this.rate = new RateLimiter(checksPerSecond, 1000);
  }

  /** {@link Long#MAX_VALUE} takes the table off. One that is overdue already keeps its place. */
  void set(String tableId, long dueMs, long nowMs) {
    long earlierMs = queue.remove(tableId);
    if (dueMs != Long.MAX_VALUE) {
      queue.put(tableId, dueMs > nowMs ? dueMs : Math.min(nowMs, earlierMs));
    }
  }

  /** Removes and returns the table that has been due longest, if the rate allows one more. */
  @Nullable String next(long nowMs) {
    return anyDue(nowMs) && rate.tryAcquire(nowMs) ? queue.removeEarliest() : null;
  }

  List<String> tables() {
    return queue.stream().map(TimeQueue.Entry::id).toList();
  }

  boolean anyDue(long nowMs) {
    return queue.earliestMs() <= nowMs;
  }

  int dueCount(long nowMs) {
    return (int) queue.stream().takeWhile(entry -> entry.timeMs() <= nowMs).count();
  }
}
