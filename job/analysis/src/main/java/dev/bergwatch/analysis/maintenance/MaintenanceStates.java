package dev.bergwatch.analysis.maintenance;

import org.jspecify.annotations.Nullable;

/** Where the tables' states are kept, by table id. */
public interface MaintenanceStates {
  @Nullable MaintenanceState get(String tableId);

  /** Null removes it. */
  void put(String tableId, @Nullable MaintenanceState state);
}
