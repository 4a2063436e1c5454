package dev.bergwatch.connectors.scan;

import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/** Tells the files that a rewrite produced from those that a writer did. In doubt, a writer did. */
final class RewriteHistory {
  private final Set<Long> sequenceNumbers = new HashSet<>();
  private final Set<String> manifests = new HashSet<>();

  RewriteHistory(Table table) {
    Set<Long> snapshotIds = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      if (DataOperations.REPLACE.equals(snapshot.operation())) {
        snapshotIds.add(snapshot.snapshotId());
        sequenceNumbers.add(snapshot.sequenceNumber());
      }
    }
    // Format version 1 numbers everything 0, so there the file's manifest has to tell.
    if (sequenceNumbers.remove(0L) && table.currentSnapshot() != null) {
      for (ManifestFile manifest : table.currentSnapshot().dataManifests(table.io())) {
        if (snapshotIds.contains(manifest.snapshotId()) && !manifest.hasExistingFiles()) {
          manifests.add(manifest.path());
        }
      }
    }
  }

  boolean produced(ContentFile<?> file) {
    return sequenceNumbers.contains(file.fileSequenceNumber())
        || manifests.contains(file.manifestLocation());
  }
}
