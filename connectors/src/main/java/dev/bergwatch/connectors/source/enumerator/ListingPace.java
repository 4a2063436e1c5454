package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.concurrent.Backoff;
import dev.bergwatch.connectors.lifecycle.RegistryUpdate;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** When a catalog is next listed whole, and when discovery has its next round in between. */
final class ListingPace {
  private static final long NEVER = Long.MAX_VALUE;
  private static final long SOON_MS = 1_000;

  /**
   * A catalog with thousands of namespaces is then being listed a fifth of the time, not always.
   */
  private static final int REST_FACTOR = 4;

  /** Sweeps tell of every name that comes or goes, so listings only back them up. */
  private static final int REST_FACTOR_WITH_SWEEPS = 30;

  private static final long MAX_REST_MS = Duration.ofMinutes(5).toMillis();

  /** How long one listing serves while its names are worked through. */
  private static final long BACKLOG_MS = Duration.ofMinutes(1).toMillis();

  private static final Backoff RETRIES = new Backoff(SOON_MS, 30_000);

  private final long intervalMs;
  private final RandomGenerator random;
  private int failures;
  private long lastTookMs;
  private long costMs;
  private long listedAtMs;
  private long listingDueMs;
  private long roundDueMs = NEVER;

  ListingPace(Duration interval, RandomGenerator random) {
    this.random = random;
    this.intervalMs = interval.toMillis();
  }

  boolean isListingDue(long nowMs) {
    return nowMs >= listingDueMs;
  }

  boolean isRoundDue(long nowMs) {
    return nowMs >= roundDueMs;
  }

  void wantRound() {
    roundDueMs = 0;
  }

  void wantListing() {
    listingDueMs = 0;
  }

  /** What is asked for from here on needs another. */
  void started(boolean whole) {
    roundDueMs = NEVER;
    listingDueMs = whole ? NEVER : listingDueMs;
  }

  /** It takes two slow listings in a row to slow down: the first one also had to connect. */
  void listedWhole(long tookMs, long nowMs) {
    costMs = Math.min(tookMs, lastTookMs);
    lastTookMs = tookMs;
    listedAtMs = nowMs;
    failures = 0;
  }

  void reconciled(RegistryUpdate update, boolean sweeping, long nowMs) {
    long soonMs = Math.min(intervalMs, SOON_MS);
    long restMs =
        Math.min(MAX_REST_MS, costMs * (sweeping ? REST_FACTOR_WITH_SWEEPS : REST_FACTOR));
    long waitMs =
        Math.max(intervalMs, update.unloaded() > 0 ? Math.max(BACKLOG_MS, restMs) : restMs);
    if (update.dropAwaitsListing()) {
      waitMs = Math.min(waitMs, Math.max(soonMs, costMs));
    }
    listingDueMs = listingDueMs == 0 ? 0 : listedAtMs + waitMs;
    if (update.urgent()) {
      roundDueMs = Math.min(roundDueMs, update.unloaded() > 0 ? nowMs : nowMs + soonMs);
    }
  }

  void failed(long nowMs) {
    listingDueMs = nowMs + RETRIES.delayMs(++failures, random);
  }
}
