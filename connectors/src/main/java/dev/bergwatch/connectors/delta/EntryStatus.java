package dev.bergwatch.connectors.delta;

import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestEntry;
import dev.bergwatch.connectors.manifest.ManifestReader;
import dev.bergwatch.connectors.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Snapshot;

/** The last resort, when there is nothing to compare with: believe what the writer marked. */
final class EntryStatus {
  private EntryStatus() {}

  static FileDelta.Plan plan(Storage storage, Snapshot snapshot, List<ListedManifest> manifests) {
    List<ManifestSelection> all = ManifestSelection.live(manifests);
    List<ManifestSelection> own = new ArrayList<>();
    List<ManifestSelection> unowned = new ArrayList<>();
    for (ManifestSelection each : all) {
      Long owner = each.manifest().addedSnapshotId();
      if (owner == null) {
        unowned.add(each);
      } else if (owner == snapshot.snapshotId()) {
        own.add(each);
      }
    }
    ManifestScan.each(
        storage,
        unowned,
        (each, reader) -> {
          if (mentions(reader, snapshot.snapshotId())) {
            own.add(each);
          }
        });
    if (own.isEmpty() && snapshot.sequenceNumber() > 0) {
      // A JSON tool may have rounded the snapshot's id.
      all.stream()
          .filter(each -> each.manifest().sequenceNumber() == snapshot.sequenceNumber())
          .forEach(own::add);
    }
    // Some writers stamp a deleted entry with the snapshot that added it, so its id is not checked.
    return new FileDelta.Plan(
        false,
        own,
        own.stream().map(each -> each.only(entry -> addedWith(each, snapshot, entry))).toList(),
        own.stream().map(each -> each.only(entry -> !entry.live())).toList());
  }

  private static boolean addedWith(ManifestSelection own, Snapshot snapshot, ManifestEntry entry) {
    Long owner =
        Objects.requireNonNullElse(own.manifest().addedSnapshotId(), snapshot.snapshotId());
    return entry.status() == ManifestEntry.Status.ADDED && owner.equals(entry.snapshotId());
  }

  private static boolean mentions(ManifestReader reader, Long snapshotId) {
    while (reader.next()) {
      if (snapshotId.equals(reader.entry().snapshotId())) {
        return true;
      }
    }
    return false;
  }
}
