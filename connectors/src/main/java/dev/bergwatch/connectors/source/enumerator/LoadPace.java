package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.concurrent.RateLimiter;
import java.util.Collection;

/** How many new names one round of discovery loads, and how fast. */
final class LoadPace {
  /** The first round is small, so that the first tables get going. */
  private static final int MIN_BATCH = 200;

  /** Each round visits every table, so rounds must be few; but decisions wait for a round's end. */
  private static final int MAX_BATCH_SECONDS = 10;

  private static final long MAX_BATCH_BYTES = 32 << 20;

  // Shares of the polling budget, or of what sweeps leave of it.
  private static final double EVEN = 0.5;
  private static final double LOADS_OF_BACKLOG = 0.92;
  private static final double POLLS_BESIDE_BACKLOG = 0.05;

  /** The rest of the budget pays for this burst, which makes up for pauses of the coordinator. */
  private static final long BURST_MS = 300;

  private final int budget;
  private final RateLimiter rate = new RateLimiter(0, BURST_MS);
  private int batch = MIN_BATCH;
  private boolean backlog;
  private boolean readersShort;
  private double leftBySweeps = 1;

  LoadPace(int maxPollsPerSecond) {
    this.budget = maxPollsPerSecond;
  }

  int batch() {
    return batch;
  }

  RateLimiter rate() {
    rate.setRate(budget * leftBySweeps * (backlog && !readersShort ? LOADS_OF_BACKLOG : EVEN));
    return rate;
  }

  double readersShare() {
    return leftBySweeps * (!backlog ? 1 : readersShort ? EVEN : POLLS_BESIDE_BACKLOG);
  }

  /** A backlog of new names gets nearly all of the budget, unless readers need their half. */
  void share(boolean readersShortOfBudget, double sweepsShare) {
    readersShort = readersShortOfBudget;
    leftBySweeps = 1 - sweepsShare;
  }

  void roundEnded(Collection<Loaded> loads, boolean moreToLoad) {
    long bytes = loads.stream().mapToLong(Loaded::sizeBytes).sum();
    long affordable =
        Math.min(
            (long) budget * MAX_BATCH_SECONDS, MAX_BATCH_BYTES * loads.size() / Math.max(1, bytes));
    backlog = moreToLoad;
    batch = moreToLoad ? (int) Math.max(MIN_BATCH, Math.min(2L * batch, affordable)) : MIN_BATCH;
  }
}
