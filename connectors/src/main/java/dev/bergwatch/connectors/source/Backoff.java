package dev.bergwatch.connectors.source;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Waits that double with each failure in a row, with jitter so that tables do not retry in step.
 */
final class Backoff {
  private static final long MAX_MS = 30_000;
  private static final int MAX_DOUBLINGS = 16;

  private int failures;

  /** Counts a failure, and gives the wait before the next try. */
  long nextMs(Duration first) {
    long ceiling =
        Math.max(2, Math.min(MAX_MS, first.toMillis() << Math.min(failures++, MAX_DOUBLINGS)));
    return ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling);
  }

  int failures() {
    return failures;
  }

  void reset() {
    failures = 0;
  }
}
