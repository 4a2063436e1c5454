package dev.bergwatch.analysis.maintenance;

/**
 * How long something has waited for a check.
 *
 * @param firstSeenMs when the first of its commits reached us
 * @param lastCommitMs when the last was made, by the writer's clock but never in our future
 */
record Wait(long firstSeenMs, long lastSeenMs, long lastCommitMs) {

  static Wait of(long commitMs, long nowMs) {
    return new Wait(nowMs, nowMs, Math.min(commitMs, nowMs));
  }

  Wait and(Wait other) {
    return new Wait(
        Math.min(firstSeenMs, other.firstSeenMs),
        Math.max(lastSeenMs, other.lastSeenMs),
        Math.max(lastCommitMs, other.lastCommitMs));
  }

  /**
   * When it has settled or waited enough.
   *
   * @param lullMs the commits of a backlog settled long ago, so their arrival must pause as well
   */
  long dueMs(Policy policy, long lullMs) {
    long quietMs =
        Math.max(
            lastCommitMs + policy.settleMs(), lastSeenMs + Math.min(lullMs, policy.settleMs()));
    return Math.min(quietMs, firstSeenMs + policy.maxWaitMs());
  }
}
