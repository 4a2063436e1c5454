package dev.bergwatch.model.digest;

import dev.bergwatch.model.event.SnapshotInfo;
import java.util.Objects;

/** What a snapshot's summary says about its data. Every counter is optional. */
public record SnapshotSummaryView(SnapshotInfo snapshot) {
  private static final long UNKNOWN = -1;

  /** Compaction moves rows, and drops only those that were deleted earlier. */
  public boolean rewrite() {
    return "replace".equals(snapshot.operation());
  }

  /** False for the empty commits with which an idle streaming writer keeps its place. */
  public boolean addsData() {
    if (rewrite() || "delete".equals(snapshot.operation())) {
      return false;
    }
    return !counted() || counter("added-data-files") > 0 || counter("added-records") > 0;
  }

  /** As {@link #addsData}, unless the manifests show that the added files are empty. */
  public boolean addsRows() {
    return addsData() && !Objects.equals(snapshot.rowsAdded(), 0L);
  }

  /**
   * The rows by which it fed the table, or 0 if that is not known. Those that a copy-on-write
   * update writes again do not count; those of a full reload all do.
   */
  public long newRows() {
    long added = counter("added-records");
    if (added == UNKNOWN) {
      return Objects.requireNonNullElse(snapshot.rowsAdded(), 0L);
    }
    return added == counter("total-records")
        ? added
        : Math.max(0, added - Math.max(0, counter("deleted-records")));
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
