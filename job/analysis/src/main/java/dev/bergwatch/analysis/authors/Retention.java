package dev.bergwatch.analysis.authors;

import java.time.Duration;

/** How long a version and a claim are kept for each other. */
final class Retention {
  /**
   * Outlasts a bucket's late message, and the three minutes that a writer waits for Hive's lock.
   */
  static final Duration RECENT = Duration.ofMinutes(10);

  /** For what a table had before it was watched: at a first start, that is every table at once. */
  static final Duration HISTORY = Duration.ofSeconds(30);

  /** Deadlines are rounded up to this, so that a busy table has few timers. */
  private static final long STEP_MS = 30_000;

  private Retention() {}

  static long until(long nowMs, Duration kept) {
    return ((nowMs + kept.toMillis()) / STEP_MS + 1) * STEP_MS;
  }
}
