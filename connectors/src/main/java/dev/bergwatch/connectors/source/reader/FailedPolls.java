package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.concurrent.Backoff;
import dev.bergwatch.connectors.lifecycle.Reconciler;
import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * A table's polls that have failed in a row. One is retried without a word; an episode is reported
 * once.
 *
 * @param sinceMs when the first of them last got anywhere
 */
record FailedPolls(int count, long sinceMs) {
  static final FailedPolls NONE = new FailedPolls(0, 0);

  private static final int COUNT_TO_REPORT = 3;
  private static final long MS_TO_REPORT = 20_000;
  private static final long MAX_FIRST_RETRY_MS = 1_000;
  private static final long MAX_RETRY_MS = 30_000;

  FailedPolls and(FetchResult failure) {
    return new FailedPolls(count + 1, any() ? sinceMs : failure.progressMs());
  }

  boolean any() {
    return count > 0;
  }

  boolean deserveReport(long nowMs) {
    return count >= COUNT_TO_REPORT || nowMs - sinceMs >= MS_TO_REPORT;
  }

  /** Whether they have gone on for too long to hold up other tables' drops. */
  boolean areLasting(long nowMs, Duration dropAfter) {
    return any() && nowMs - sinceMs > Reconciler.PATIENCE_IN_DOUBT * dropAfter.toMillis();
  }

  long retryDelayMs(Duration pollInterval, RandomGenerator random) {
    return new Backoff(Math.min(pollInterval.toMillis(), MAX_FIRST_RETRY_MS), MAX_RETRY_MS)
        .delayMs(count, random);
  }
}
