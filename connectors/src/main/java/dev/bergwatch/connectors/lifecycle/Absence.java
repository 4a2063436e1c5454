package dev.bergwatch.connectors.lifecycle;

/**
 * A table is not under its name, and has not been seen elsewhere.
 *
 * @param listings how many in a row have shown that
 * @param clearSinceMs since when every name that could be hiding it has been readable
 */
record Absence(long sinceMs, int listings, long clearSinceMs) {
  private static final int LISTINGS_TO_CONFIRM = 3;

  static Absence beginning(long nowMs) {
    return new Absence(nowMs, 1, nowMs);
  }

  Absence continued(boolean doubt, long nowMs) {
    return new Absence(sinceMs, listings + 1, doubt ? nowMs : clearSinceMs);
  }

  boolean isRecent(long nowMs, long patienceMs) {
    return listings < LISTINGS_TO_CONFIRM || nowMs - sinceMs < patienceMs;
  }

  /**
   * Whether it is a drop, given that every tracked name has been checked since {@code checkedMs}.
   */
  boolean isConfirmed(long nowMs, long patienceMs, long checkedMs) {
    boolean clear = nowMs - clearSinceMs >= patienceMs && clearSinceMs <= checkedMs;
    boolean waitedOut =
        nowMs - sinceMs >= patienceMs * Reconciler.PATIENCE_IN_DOUBT && sinceMs <= checkedMs;
    return listings >= LISTINGS_TO_CONFIRM && (clear || waitedOut);
  }
}
