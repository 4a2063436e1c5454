package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceStatement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request that is open or, once resolved, keeps its target at rest for a while.
 *
 * @param dueMs when an open request is sent again, or a rest ends
 * @param hash if open, of the statement; at rest, of the work that is not to be requested again
 * @param witnesses see {@link PlannedAction#witnesses}
 * @param sent null at rest, and in state of formats 1 and 2 until the request is sent again
 */
record RequestState(
    String requestId,
    int attempt,
    boolean open,
    long dueMs,
    long hash,
    List<Long> witnesses,
    @Nullable Sent sent) {

  /** What the last {@code maintenance.requested} said beside the request's id and target. */
  record Sent(
      long timeMs,
      @Nullable String snapshotId,
      List<MaintenanceRequest.Reason> reasons,
      long files,
      long bytes,
      long expectedFilesAfter,
      double priority,
      String sql,
      Map<String, MaintenanceStatement> engines) {

    static Sent of(MaintenanceRequest request, long timeMs) {
      return new Sent(
          timeMs,
          request.snapshotId(),
          request.reasons(),
          request.files(),
          request.bytes(),
          request.expectedFilesAfter(),
          request.priority(),
          request.sql(),
          request.engines());
    }
  }

  /** Whether some of the requested work is still to be done. */
  boolean remainsIn(@Nullable PlannedAction planned) {
    return planned != null && planned.consumesAny(witnesses);
  }

  RequestState resting(long untilMs, long workHash) {
    return new RequestState(requestId, attempt, false, untilMs, workHash, List.of(), null);
  }
}
