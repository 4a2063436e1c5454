package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.model.event.MaintenanceAction;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a table has at most one open request for. */
record Target(MaintenanceAction action, Partition partition) {
  private static final int NO_SPEC = -1;

  static final Target EXPIRY =
      new Target(MaintenanceAction.EXPIRE_SNAPSHOTS, new Partition(NO_SPEC, Map.of()));

  static Target manifests(int specId) {
    return new Target(MaintenanceAction.REWRITE_MANIFESTS, new Partition(specId, Map.of()));
  }

  /** The {@code spec_id} of its events. */
  @Nullable Integer specId() {
    return partition.specId() == NO_SPEC ? null : partition.specId();
  }

  /** The {@code partition} of its events. */
  @Nullable Map<String, @Nullable String> values() {
    return action.byPartition() ? partition.values() : null;
  }
}
