package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.concurrent.RateLimiter;
import dev.bergwatch.connectors.concurrent.TimeQueue;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which of a catalog's tables to poll next. While the budget lasts each is polled when due;
 * beyond it, idle tables yield to active ones and both to woken ones, but none starves. It has no
 * thread and no clock.
 */
final class PollScheduler {
  /** Who goes first, poll by poll. A turn that is not taken goes to the most urgent. */
  private static final List<Priority> TURNS =
      List.of(
          Priority.IDLE,
          Priority.RETRYING,
          Priority.ACTIVE,
          Priority.WOKEN,
          Priority.IDLE,
          Priority.WOKEN,
          Priority.ACTIVE,
          Priority.WOKEN);

  private static final List<Priority> BY_URGENCY =
      List.of(Priority.WOKEN, Priority.ACTIVE, Priority.IDLE, Priority.RETRYING);

  /**
   * In case sweeps are wrong, a swept table is still polled this often, with a sliver of the
   * budget.
   */
  private static final long SAFETY_POLL_MS = Duration.ofHours(1).toMillis();

  private static final double SAFETY_SHARE = 0.05;

  /** A table that is this late shows that the budget is short, and that is said for a while. */
  private static final long LATE_MS = 500;

  private static final long SHORTAGE_MS = 5_000;

  /** What the other tables keep of the budget, however many are named in overrides. */
  private static final double RESERVED_SHARE = 0.25;

  private static final long BURST_MS = 100;

  /** Leaves room for a burst, so that no ten seconds exceed the budget. */
  private static final double STEADY_SHARE = 0.99;

  private final Map<Priority, TimeQueue> queues = new EnumMap<>(Priority.class);
  private final RateLimiter budget = new RateLimiter(0, BURST_MS);
  private final RateLimiter reserved = new RateLimiter(0, BURST_MS);
  private final RateLimiter safety = new RateLimiter(0, BURST_MS);
  private long polls;
  private boolean sweeping;
  private long shortUntilMs;

  enum Priority {
    /** Named in an override: polled when due, whatever the budget. */
    OVERRIDDEN,
    /** Hinted at. A table has this place beside its usual one. */
    WOKEN,
    ACTIVE,
    IDLE,
    /** Idle, at the pointer that the last sweep saw. */
    SWEPT,
    RETRYING
  }

  PollScheduler() {
    Stream.of(Priority.values()).forEach(priority -> queues.put(priority, new TimeQueue()));
  }

  void setRate(double pollsPerSecond) {
    budget.setRate(pollsPerSecond * STEADY_SHARE);
    reserved.setRate(pollsPerSecond * RESERVED_SHARE);
    safety.setRate(pollsPerSecond * SAFETY_SHARE);
  }

  /** While sweeps do not work, swept tables are polled as idle ones. */
  void setSweeping(boolean working) {
    sweeping = working;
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
      TimeQueue due = dueQueue(nowMs, mayRetry);
      if (due != null) {
        polls++;
        reserved.charge();
        return take(due);
      }
    }
    return overriddenDue ? take(overridden) : null;
  }

  /** Whether a woken or active table is late, or one that has not been polled yet is waiting. */
  boolean isShortOfBudget(long nowMs) {
    long earliestMs =
        Math.min(queueOf(Priority.WOKEN).earliestMs(), queueOf(Priority.ACTIVE).earliestMs());
    if (earliestMs < nowMs - LATE_MS || queueOf(Priority.IDLE).earliestMs() == 0) {
      shortUntilMs = nowMs + SHORTAGE_MS;
    }
    return nowMs < shortUntilMs;
  }

  private @Nullable TimeQueue dueQueue(long nowMs, boolean mayRetry) {
    Priority turn = TURNS.get((int) (polls % TURNS.size()));
    return Stream.concat(Stream.of(turn), BY_URGENCY.stream())
        .filter(priority -> mayRetry || priority != Priority.RETRYING)
        .map(priority -> priority == Priority.IDLE ? idleQueue() : queueOf(priority))
        .filter(queue -> queue.earliestMs() <= nowMs)
        .findFirst()
        .orElseGet(() -> dueForSafety(nowMs));
  }

  private TimeQueue idleQueue() {
    TimeQueue idle = queueOf(Priority.IDLE);
    TimeQueue swept = queueOf(Priority.SWEPT);
    return sweeping || idle.earliestMs() <= swept.earliestMs() ? idle : swept;
  }

  private @Nullable TimeQueue dueForSafety(long nowMs) {
    TimeQueue swept = queueOf(Priority.SWEPT);
    return swept.earliestMs() <= nowMs - SAFETY_POLL_MS && safety.tryAcquire(nowMs) ? swept : null;
  }

  private String take(TimeQueue queue) {
    String tableId = queue.removeEarliest();
    remove(tableId);
    budget.charge();
    return tableId;
  }

  private TimeQueue queueOf(Priority priority) {
    return requireNonNull(queues.get(priority));
  }
}
