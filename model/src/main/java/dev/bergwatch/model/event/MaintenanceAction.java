package dev.bergwatch.model.event;

import java.util.Locale;

/** A kind of maintenance, named after the Spark procedure that performs it. */
public enum MaintenanceAction {
  REWRITE_DATA_FILES,
  REWRITE_POSITION_DELETE_FILES,
  REWRITE_MANIFESTS,
  EXPIRE_SNAPSHOTS;

  /** For example {@code rewrite_data_files}, which is also its name in events. */
  public String procedure() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether the procedure takes a {@code where}. */
  public boolean byPartition() {
    return this == REWRITE_DATA_FILES || this == REWRITE_POSITION_DELETE_FILES;
  }
}
