package dev.bergwatch.analysis.maintenance;

import java.util.List;

/**
 * A request that is open or, once resolved, keeps its target at rest for a while.
 *
 * @param dueMs when an open request is sent again, or a rest ends
 * @param hash if open, of the statement; at rest, of the work that is not to be requested again
 * @param witnesses see {@link PlannedAction#witnesses}
 */
record RequestState(
    String requestId, int attempt, boolean open, long dueMs, long hash, List<Long> witnesses) {

  RequestState resting(long untilMs, long workHash) {
    return new RequestState(requestId, attempt, false, untilMs, workHash, List.of());
  }
}
