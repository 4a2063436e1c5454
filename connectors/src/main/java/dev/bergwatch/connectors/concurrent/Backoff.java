package dev.bergwatch.connectors.concurrent;

import java.util.random.RandomGenerator;

/** Waits that double with each failure in a row. The caller counts the failures. */
public record Backoff(long firstMs, long maxMs) {
  private static final int MAX_DOUBLINGS = 20;

  /** The wait after so many failures, the first being 1. */
  public long delayMs(int failures) {
    return Math.min(maxMs, firstMs << Math.min(failures - 1, MAX_DOUBLINGS));
  }

  /** From half of that wait to all of it, so that many callers do not retry in step. */
  public long delayMs(int failures, RandomGenerator random) {
    long ceiling = Math.max(2, delayMs(failures));
    return random.nextLong(ceiling / 2, ceiling);
  }
}
