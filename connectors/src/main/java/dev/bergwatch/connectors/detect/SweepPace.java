package dev.bergwatch.connectors.detect;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** How often a catalog is swept, so that sweeps crowd out neither the catalog nor the polls. */
public final class SweepPace {
  /** The catalog rests for at least as long as a sweep kept it busy. */
  private static final int INTERVAL_IN_SWEEPS = 2;

  /** Sweeps get one part in this many of the poll budget. */
  private static final int BUDGET_PARTS = 4;

  private SweepPace() {}

  /**
   * The time from the start of one sweep to the start of the next.
   *
   * @param maxPollsPerSecond at least 1
   * @param took how long the last sweep took
   * @param requests how many requests it made
   */
  public static Duration interval(
      Duration pollInterval, int maxPollsPerSecond, Duration took, int requests) {
    Duration withinBudget =
        Duration.ofSeconds(requests).multipliedBy(BUDGET_PARTS).dividedBy(maxPollsPerSecond);
    return Collections.max(
        List.of(pollInterval, took.multipliedBy(INTERVAL_IN_SWEEPS), withinBudget));
  }

  /**
   * Whether sweeps at this interval find a change about as soon as polling each table would. They
   * do not in a metastore of many tables, few of them Iceberg's.
   */
  public static boolean keepsUpWithPolling(
      Duration interval, Duration pollInterval, int maxPollsPerSecond, int tables) {
    Duration round =
        Collections.max(
            List.of(pollInterval, Duration.ofSeconds(tables).dividedBy(maxPollsPerSecond)));
    return interval.compareTo(round.multipliedBy(2)) <= 0;
  }
}
