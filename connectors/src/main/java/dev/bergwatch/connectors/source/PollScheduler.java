package dev.bergwatch.connectors.source;

import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which of a catalog's tables to poll next, within the budget. While the budget lasts each
 * is polled when due; beyond it, idle tables yield to active ones, but never starve.
 */
final class PollScheduler {
  /** Every so many polls go to an idle table first. */
  private static final int IDLE_SHARE = 4;

  /** How many seconds' worth of polls may be saved up, or owed. */
  private static final double BURST_SECONDS = 0.1;

  /** Leaves room for those, so that no ten seconds exceed the budget. */
  private static final double STEADY_SHARE = 0.99;

  private static final Comparator<TableSplitState> BY_DUE_TIME =
      Comparator.<TableSplitState>comparingLong(table -> table.dueMs)
          .thenComparing(TableSplitState::id);

  private final TreeSet<TableSplitState> exempt = new TreeSet<>(BY_DUE_TIME);
  private final TreeSet<TableSplitState> active = new TreeSet<>(BY_DUE_TIME);
  private final TreeSet<TableSplitState> idle = new TreeSet<>(BY_DUE_TIME);
  private final TreeSet<TableSplitState> retrying = new TreeSet<>(BY_DUE_TIME);
  private double allowance = 1;
  private long refilledAtMs;
  private long taken;

  PollScheduler(long nowMs) {
    this.refilledAtMs = nowMs;
  }

  /** The table's due time must not change while it is here. */
  void add(TableSplitState table, long nowMs) {
    (table.backoff.failures() > 0
            ? retrying
            : table.exempt ? exempt : table.activity.isActive(nowMs) ? active : idle)
        .add(table);
  }

  void remove(TableSplitState table) {
    List.of(exempt, active, idle, retrying).forEach(tables -> tables.remove(table));
  }

  void refill(double pollsPerSecond, long nowMs) {
    double burst = Math.max(1, pollsPerSecond * BURST_SECONDS);
    allowance =
        Math.min(
            burst,
            Math.max(-burst, allowance)
                + Math.max(0, nowMs - refilledAtMs) * pollsPerSecond * STEADY_SHARE / 1000);
    refilledAtMs = nowMs;
  }

  /** Takes the next table to poll, if one is due and allowed. */
  @Nullable TableSplitState next(long nowMs, boolean mayRetry) {
    List<TreeSet<TableSplitState>> order =
        taken % IDLE_SHARE == 0
            ? List.of(exempt, retrying, idle, active)
            : List.of(exempt, active, idle, retrying);
    for (TreeSet<TableSplitState> tables : order) {
      TableSplitState first = tables.isEmpty() ? null : tables.first();
      boolean allowed =
          first != null
              && (first.exempt || allowance >= 1)
              && (mayRetry || first.backoff.failures() == 0);
      if (first != null && allowed && first.dueMs <= nowMs) {
        tables.remove(first);
        allowance--;
        taken += first.exempt ? 0 : 1;
        return first;
      }
    }
    return null;
  }
}
