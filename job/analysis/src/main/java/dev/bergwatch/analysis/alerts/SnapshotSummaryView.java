package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.event.SnapshotInfo;

/** What a snapshot's summary says about its data. Every counter is optional. */
record SnapshotSummaryView(SnapshotInfo snapshot) {
  private static final long UNKNOWN = -1;

  /** Compaction moves rows, and drops only those that were deleted earlier. */
  boolean rewrite() {
    return "replace".equals(snapshot.operation());
  }

  /** False for the empty commits with which an idle streaming writer keeps its place. */
  boolean addsData() {
    if (rewrite() || "delete".equals(snapshot.operation())) {
      return false;
    }
    return !counted() || counter("added-data-files") > 0 || counter("added-records") > 0;
  }

  /** Whether the writer keeps counters, so that one that is absent means zero. */
  private boolean counted() {
    return snapshot.summary().keySet().stream()
        .anyMatch(key -> key.startsWith("total-") || key.startsWith("added-"));
  }

  private long counter(String key) {
    try {
      return Math.max(UNKNOWN, Long.parseLong(snapshot.summary().get(key)));
    } catch (NumberFormatException absentOrMasked) {
      return UNKNOWN;
    }
  }
}
