package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.Fingerprint;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/**
 * One metadata version.
 *
 * @param log the versions it lists before itself, oldest first
 */
public record TableVersion(VersionRef ref, TableMetadata metadata, List<VersionRef> log) {
  private static final int MAX_FORMAT_VERSION = 3;

  /** Metadata as a catalog served it. */
  static TableVersion served(TableMetadata metadata) {
    requireSupported(metadata.formatVersion());
    String location = metadata.metadataFileLocation();
    if (location == null) {
      // The content is then all that tells two versions apart, and no later log will name this one.
      String name = "unnamed-" + Fingerprint.of(TableMetadataParser.toJson(metadata));
      return new TableVersion(
          new VersionRef(name, metadata.lastUpdatedMillis()), metadata, List.of());
    }
    return new TableVersion(
        new VersionRef(location, metadata.lastUpdatedMillis()),
        metadata,
        metadata.previousFiles().stream()
            .map(entry -> new VersionRef(entry.file(), entry.timestampMillis()))
            .toList());
  }

  /** Whether the table had versions before this one, by its snapshots alone. */
  public boolean followsUnseenCommits() {
    return metadata.snapshots().stream().mapToLong(Snapshot::sequenceNumber).min().orElse(0) > 1
        || metadata.snapshots().stream()
            .map(Ancestry::parentOf)
            .anyMatch(parent -> parent != Ancestry.NO_PARENT && metadata.snapshot(parent) == null);
  }

  /** Iceberg's parser accepts version 4, whose manifests and paths are not yet settled. */
  static void requireSupported(int formatVersion) {
    if (formatVersion > MAX_FORMAT_VERSION) {
      throw new SetupException(
          "The table has format version "
              + formatVersion
              + ", and this release reads 1 to "
              + MAX_FORMAT_VERSION,
          "Exclude the table, or use a newer bergwatch");
    }
  }
}
