package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceRequest;
import java.util.List;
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
 */
record MaintenancePlan(
    String identity,
    VersionRef version,
    @Nullable String snapshotId,
    TableOptions options,
    Set<MaintenanceAction> actions,
    @Nullable Set<Partition> examined,
    List<PlannedAction> plannedActions,
    long reviewAtMs) {

  /** Whether the absence of a planned action for the target means that there is none. */
  boolean covers(Target target) {
    return examined == null
        || !target.action().byPartition()
        || !actions.contains(target.action())
        || examined.contains(target.partition());
  }

  MaintenanceRequest request(PlannedAction planned) {
    return planned.request(identity, snapshotId);
  }
}
