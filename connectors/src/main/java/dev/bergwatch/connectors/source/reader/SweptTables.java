package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.concurrent.TimeQueue;
import dev.bergwatch.connectors.source.split.HintBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * The tables of one catalog that its sweeps stand in for, and how far those can be relied on. A
 * sweep speaks for all of them at once, so none is visited for it.
 */
final class SweptTables {
  /** Once so many are overdue, and some seconds more, the tables are polled again. */
  private static final int MISSED_SWEEPS = 3;

  private static final long GRACE_MS = 2_000;

  /** So that one sweep does not hold up the task's thread. The others wait for the next. */
  private static final int MAX_SIGNALS_PER_SWEEP = 1_000;

  private final Set<TableSplitState> tables = Collections.newSetFromMap(new IdentityHashMap<>());
  private final TimeQueue signalsDue = new TimeQueue();
  private long sweptAtMs;
  private long intervalMs;
  private long reliableUntilMs;

  void ended(HintBatch.SweepEnd sweep, long nowMs) {
    // By the enumerator's clock, since this reader may have been stuck while the news waited.
    sweptAtMs = Math.min(sweep.startedMs(), nowMs);
    intervalMs = sweep.intervalMs();
    reliableUntilMs = nowMs + MISSED_SWEEPS * intervalMs + GRACE_MS;
  }

  boolean areReliable(long nowMs) {
    return nowMs < reliableUntilMs;
  }

  /** Whether they come about as often as polls would. */
  boolean keepUpWith(Duration pollInterval) {
    return intervalMs <= 2 * pollInterval.toMillis();
  }

  long sweptAtMs() {
    return sweptAtMs;
  }

  /** When the tables were last known to be unchanged; {@link Long#MAX_VALUE} if there are none. */
  long checkedAtMs() {
    return tables.isEmpty() ? Long.MAX_VALUE : sweptAtMs;
  }

  void update(TableSplitState table, boolean swept) {
    signalsDue.remove(table.id());
    if (swept) {
      tables.add(table);
      table.signalDueMs().ifPresent(dueMs -> signalsDue.put(table.id(), dueMs));
    } else {
      tables.remove(table);
    }
  }

  /** Takes the ids of tables that are due a {@code table.current} signal. */
  List<String> takeDueSignals() {
    List<String> ids = new ArrayList<>();
    while (signalsDue.earliestMs() < sweptAtMs && ids.size() < MAX_SIGNALS_PER_SWEEP) {
      ids.add(signalsDue.removeEarliest());
    }
    return ids;
  }
}
