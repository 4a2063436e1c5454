package dev.bergwatch.cli.report;

import dev.bergwatch.analysis.html.Timeline;
import dev.bergwatch.analysis.text.TableSize;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Makes a timeline of a table's versions, in their own order whatever their writers' clocks say.
 */
final class VersionTimeline {
  private VersionTimeline() {}

  /** The versions are given oldest first. */
  static Timeline of(List<VersionSummary> versions, TableMetadata head) {
    List<Timeline.Mark> marks = new ArrayList<>();
    List<Timeline.Size> sizes = new ArrayList<>();
    long timeMs = Long.MIN_VALUE;
    // Snapshots often outlive the versions that added them, and carry the charts further back.
    for (HistoryEntry entry : head.snapshotLog()) {
      Snapshot snapshot = head.snapshot(entry.snapshotId());
      if (entry.timestampMillis() >= versions.get(0).timeMs()) {
        break;
      }
      timeMs = Math.max(timeMs, entry.timestampMillis());
      sizes.add(new Timeline.Size(timeMs, retainedSize(snapshot)));
    }
    for (VersionSummary version : versions) {
      timeMs = Math.max(timeMs, version.timeMs());
      TableSize read = version.totals();
      Long latest = version.latestSnapshotId();
      sizes.add(
          new Timeline.Size(
              timeMs,
              read != null ? read : retainedSize(latest == null ? null : head.snapshot(latest))));
      for (VersionSummary.Line line : version.lines()) {
        marks.add(
            new Timeline.Mark(
                timeMs, line.look(), line.breaking(), line.text(), "#" + version.anchor()));
      }
    }
    return new Timeline(marks, sizes);
  }

  private static TableSize retainedSize(@Nullable Snapshot snapshot) {
    return snapshot == null ? TableSize.UNKNOWN : TableSize.of(snapshot);
  }
}
