package dev.bergwatch.analysis.maintenance;

import org.jspecify.annotations.Nullable;

/** Where the tables' ledgers are kept, by table id. A ledger that was changed must be put back. */
public interface MaintenanceStates {
  @Nullable MaintenanceState get(String tableId);

  void put(String tableId, MaintenanceState ledger);

  void remove(String tableId);
}
