package dev.bergwatch.analysis.maintenance;

import com.google.common.collect.Maps;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.scan.Work;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceGain;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.policy.Masking;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one version of a table needs.
 *
 * @param identity the table's UUID or, for lack of one, its location
 * @param actions those that the settings and the table allow
 * @param examined the partitions whose files were read; null for all
 * @param plannedActions the highest priority first
 * @param reviewAtMs when time alone may bring a snapshot past its retention
 * @param gains of the open requests whose work is done
 */
record MaintenancePlan(
    String identity,
    VersionRef version,
    @Nullable String snapshotId,
    TableOptions options,
    Set<MaintenanceAction> actions,
    @Nullable Set<Partition> examined,
    List<PlannedAction> plannedActions,
    long reviewAtMs,
    Map<Target, MaintenanceGain> gains) {

  /** The same, with the gains of those requests that it will resolve. */
  MaintenancePlan measuring(
      Map<Target, RequestState> open, TableHead head, Masking masking, Duration patience) {
    Map<Target, PlannedAction> planned = Maps.uniqueIndex(plannedActions, PlannedAction::target);
    Map<Target, Long> since = new HashMap<>();
    open.forEach(
        (target, request) -> {
          RequestState.Sent sent = request.sent();
          if (covers(target)
              && !target.equals(Target.EXPIRY)
              && !request.remainsIn(planned.get(target))
              && sent != null
              && sent.snapshotId() != null) {
            since.put(target, Long.valueOf(sent.snapshotId()));
          }
        });
    return new MaintenancePlan(
        identity,
        version,
        snapshotId,
        options,
        actions,
        examined,
        plannedActions,
        reviewAtMs,
        since.isEmpty() ? Map.of() : Gains.of(head, masking, since, patience));
  }

  /** Whether the absence of a planned action for the target means that there is none. */
  boolean covers(Target target) {
    return examined == null
        || !target.action().byPartition()
        || !actions.contains(target.action())
        || examined.contains(target.partition());
  }

  /**
   * The first request. Its id is made of the oldest input, which tells one episode from the next
   * without any memory: {@code health} and a restored job arrive at the same id.
   */
  MaintenanceRequest request(PlannedAction planned) {
    Target target = planned.target();
    Work work = planned.work();
    Fingerprint id =
        Fingerprint.of(
            identity, target.action().procedure(), target.specId(), target.values(), work.oldest());
    return new MaintenanceRequest(
        id.toString(),
        1,
        target.action(),
        snapshotId,
        target.specId(),
        target.values(),
        work.reasons(),
        work.inputs(),
        work.bytes(),
        work.outputs(),
        planned.priority(),
        planned.sql(),
        planned.engines());
  }
}
