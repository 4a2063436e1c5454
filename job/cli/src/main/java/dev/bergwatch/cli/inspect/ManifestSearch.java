package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestLists;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Finds a manifest by its path, its file name or the start of that name. */
final class ManifestSearch {
  /** A manifest, and a snapshot that lists it. */
  record Hit(Snapshot snapshot, ListedManifest manifest) {}

  private ManifestSearch() {}

  /** The current snapshot, then the others from the newest down. */
  static List<Snapshot> likeliestFirst(TableMetadata metadata) {
    return metadata.snapshots().stream()
        .sorted(
            Comparator.comparing((Snapshot snapshot) -> snapshot.equals(metadata.currentSnapshot()))
                .thenComparingLong(Snapshot::timestampMillis)
                .reversed())
        .toList();
  }

  static Hit find(Storage storage, List<Snapshot> snapshots, String given, Terminal terminal) {
    String name = Locations.fileName(given);
    ManifestLists lists = new ManifestLists(storage);
    for (Snapshot snapshot : snapshots) {
      terminal.progress(() -> "Looking in snapshot " + snapshot.snapshotId());
      List<ListedManifest> alike = List.of();
      try {
        alike =
            lists.of(snapshot).stream()
                .filter(manifest -> Locations.fileName(manifest.path()).startsWith(name))
                .distinct()
                .toList();
      } catch (LostFileException e) {
        terminal.warn(Failures.describe(e));
      }
      if (alike.size() > 1) {
        throw CommandFailure.usage(
            "%d manifests have a name that starts with '%s'.".formatted(alike.size(), name),
            "Give the whole name.");
      }
      if (alike.size() == 1) {
        return new Hit(snapshot, alike.get(0));
      }
    }
    throw CommandFailure.notFound(
        "The manifest %s is in none of the %s searched."
            .formatted(name, Text.count(snapshots.size(), "snapshot")),
        "bergwatch inspect manifests lists them.");
  }
}
