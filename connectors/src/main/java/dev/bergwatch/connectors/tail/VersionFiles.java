package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.delta.SnapshotFiles;
import dev.bergwatch.connectors.storage.LostFileException;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A version's metadata and the reader of its manifests. */
record VersionFiles(TableMetadata metadata, SnapshotFiles files) {

  Snapshot snapshot(long id) {
    Snapshot snapshot = metadata.snapshot(id);
    if (snapshot == null) {
      throw LostFileException.corrupt(
          String.valueOf(metadata.metadataFileLocation()),
          "it no longer lists snapshot " + id,
          null);
    }
    return snapshot;
  }

  /**
   * For the stages that cannot do without.
   *
   * @param version null when a restore found the version's metadata file gone
   */
  static VersionFiles required(@Nullable VersionFiles version, VersionTransition transition) {
    if (version == null) {
      throw LostFileException.missing(transition.target().version().location(), null);
    }
    return version;
  }
}
