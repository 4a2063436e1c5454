package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.concurrent.RateLimiter;
import dev.bergwatch.connectors.concurrent.TimeQueue;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which of a catalog's tables to poll next. While the budget lasts each is polled when due;
 * beyond it, idle tables yield to active ones, but never starve. It has no thread and no clock.
 */
final class PollScheduler {
  /** Every so many polls go to an idle table first. */
  private static final int IDLE_SHARE = 4;

  private static final long BURST_MS = 100;

  /** Leaves room for a burst, so that no ten seconds exceed the budget. */
  private static final double STEADY_SHARE = 0.99;

  private final Map<Priority, TimeQueue> queues = new EnumMap<>(Priority.class);
  private final RateLimiter budget = new RateLimiter(0, BURST_MS);
  private long polls;

  enum Priority {
    /** Named in an override: polled when due, whatever the budget. */
    OVERRIDDEN,
    ACTIVE,
    IDLE,
    RETRYING
  }

  PollScheduler() {
    Stream.of(Priority.values()).forEach(priority -> queues.put(priority, new TimeQueue()));
  }

  void setRate(double pollsPerSecond) {
    budget.setRate(pollsPerSecond * STEADY_SHARE);
  }

  void add(String tableId, Priority priority, long dueMs) {
    requireNonNull(queues.get(priority)).put(tableId, dueMs);
  }

  void remove(String tableId) {
    queues.values().forEach(queue -> queue.remove(tableId));
  }

  /** Takes the next table to poll, if one is due and allowed. */
  @Nullable String next(long nowMs, boolean mayRetry) {
    boolean inBudget = budget.available(nowMs);
    for (Priority priority : order()) {
      TimeQueue queue = requireNonNull(queues.get(priority));
      boolean overridden = priority == Priority.OVERRIDDEN;
      if (queue.earliestMs() <= nowMs
          && (overridden || inBudget)
          && (mayRetry || priority != Priority.RETRYING)) {
        budget.charge();
        polls += overridden ? 0 : 1;
        return queue.removeEarliest();
      }
    }
    return null;
  }

  private List<Priority> order() {
    return polls % IDLE_SHARE == 0
        ? List.of(Priority.OVERRIDDEN, Priority.RETRYING, Priority.IDLE, Priority.ACTIVE)
        : List.of(Priority.OVERRIDDEN, Priority.ACTIVE, Priority.IDLE, Priority.RETRYING);
  }
}
