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

  /** And every so many to one that is failing. */
  private static final int RETRY_SHARE = 8;

  /** What the other tables keep of the budget, however many are named in overrides. */
  private static final double RESERVED_SHARE = 0.25;

  private static final long BURST_MS = 100;

  /** Leaves room for a burst, so that no ten seconds exceed the budget. */
  private static final double STEADY_SHARE = 0.99;

  private final Map<Priority, TimeQueue> queues = new EnumMap<>(Priority.class);
  private final RateLimiter budget = new RateLimiter(0, BURST_MS);
  private final RateLimiter reserved = new RateLimiter(0, BURST_MS);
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
    reserved.setRate(pollsPerSecond * RESERVED_SHARE);
  }

  void add(String tableId, Priority priority, long dueMs) {
    queueOf(priority).put(tableId, dueMs);
  }

  void remove(String tableId) {
    queues.values().forEach(queue -> queue.remove(tableId));
  }

  /** Takes the next table to poll, if one is due and allowed. */
  @Nullable String next(long nowMs, boolean mayRetry) {
    boolean inBudget = budget.available(nowMs);
    TimeQueue overridden = queueOf(Priority.OVERRIDDEN);
    boolean overriddenDue = overridden.earliestMs() <= nowMs;
    if (reserved.available(nowMs) || (inBudget && !overriddenDue)) {
      for (Priority priority : order()) {
        if (queueOf(priority).earliestMs() <= nowMs
            && (mayRetry || priority != Priority.RETRYING)) {
          polls++;
          reserved.charge();
          budget.charge();
          return queueOf(priority).removeEarliest();
        }
      }
    }
    if (!overriddenDue) {
      return null;
    }
    budget.charge();
    return overridden.removeEarliest();
  }

  private List<Priority> order() {
    if (polls % IDLE_SHARE == 0) {
      return List.of(Priority.IDLE, Priority.ACTIVE, Priority.RETRYING);
    }
    return polls % RETRY_SHARE == 1
        ? List.of(Priority.RETRYING, Priority.ACTIVE, Priority.IDLE)
        : List.of(Priority.ACTIVE, Priority.IDLE, Priority.RETRYING);
  }

  private TimeQueue queueOf(Priority priority) {
    return requireNonNull(queues.get(priority));
  }
}
