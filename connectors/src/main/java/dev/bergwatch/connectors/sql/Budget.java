package dev.bergwatch.connectors.sql;

import java.time.Duration;

/**
 * Ends one attempt at a query, on its own thread. Steps run out first, so that a query's result
 * does not depend on the machine; the time limit is for work that they miss.
 */
final class Budget {
  static final long MAX_STEPS = 100_000_000;
  static final Duration MAX_TIME = Duration.ofSeconds(10);
  private static final int STEPS_PER_ITEM = 10;
  private static final int STEPS_BETWEEN_CLOCK_READS = 1024;

  private final long deadlineNanos = System.nanoTime() + MAX_TIME.toNanos();
  private long spent;
  private long nextClockRead;

  /** Takes a number of nodes, columns or the like that were handled. */
  void spend(long items) {
    step(items * STEPS_PER_ITEM);
  }

  private void step(long steps) {
    spent += steps;
    if (spent >= nextClockRead) {
      if (spent > MAX_STEPS || System.nanoTime() - deadlineNanos > 0) {
        throw new IllegalStateException("The SQL takes too long to analyze");
      }
      nextClockRead = spent + STEPS_BETWEEN_CLOCK_READS;
    }
  }

  /** The same text, whose every character costs a step: a pattern can then not run away. */
  CharSequence metered(String text) {
    return new CharSequence() {
      @Override
      public int length() {
        return text.length();
      }

      @Override
      public char charAt(int index) {
        step(1);
        return text.charAt(index);
      }

      @Override
      public CharSequence subSequence(int start, int end) {
        return text.subSequence(start, end);
      }

      @Override
      public String toString() {
        return text;
      }
    };
  }
}
