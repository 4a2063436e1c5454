package dev.bergwatch.cli.inspect;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestInfos;
import dev.bergwatch.connectors.manifest.ManifestLists;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.ManifestInfo;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One manifest of a snapshot.
 *
 * @param reused whether an earlier snapshot wrote it; null where nothing tells
 */
public record ManifestItem(
    @JsonUnwrapped ManifestInfo info,
    long minSequenceNumber,
    @Nullable Long addedRows,
    @Nullable Long existingRows,
    @Nullable Long deletedRows,
    @Nullable String addedSnapshotId,
    @Nullable Boolean reused) {

  /** In the order of the manifest list. Only lists are read, no manifest. */
  public static List<ManifestItem> of(TableHead head, Snapshot snapshot, Masking masking) {
    ManifestLists lists = new ManifestLists(head.storage());
    Set<String> inherited = parentsManifests(head.metadata(), snapshot, lists);
    ManifestInfos infos = new ManifestInfos(head.metadata(), snapshot.snapshotId(), masking);
    return lists.of(snapshot).stream()
        .map(
            manifest ->
                new ManifestItem(
                    infos.describe(manifest),
                    manifest.minSequenceNumber(),
                    manifest.addedRows(),
                    manifest.existingRows(),
                    manifest.deletedRows(),
                    EventJson.snapshotId(manifest.addedSnapshotId()),
                    reused(manifest, snapshot, inherited)))
        .toList();
  }

  /** For example {@code order_ts_month=2026-01..2026-06}; null if unpartitioned. */
  public @Nullable String ranges() {
    if (info.partitions().isEmpty()) {
      return null;
    }
    return info.partitions().stream()
        .map(
            range -> {
              String values =
                  BoundsText.text(range.lower(), range.lowerHex(), range.upper(), range.upperHex());
              String nulls = !range.containsNull() ? "" : values.isEmpty() ? "null" : ",null";
              return range.name() + "=" + values + nulls;
            })
        .collect(Collectors.joining(" "));
  }

  /** The parent's list comes first, since some writers record a wrong adding snapshot. */
  private static @Nullable Boolean reused(
      ListedManifest manifest, Snapshot snapshot, @Nullable Set<String> inherited) {
    if (inherited != null) {
      return inherited.contains(manifest.path());
    }
    Long addedBy = manifest.addedSnapshotId();
    return addedBy == null ? null : addedBy != snapshot.snapshotId();
  }

  private static @Nullable Set<String> parentsManifests(
      TableMetadata metadata, Snapshot snapshot, ManifestLists lists) {
    Snapshot parent = metadata.snapshot(Ancestry.parentOf(snapshot));
    try {
      return parent == null
          ? null
          : lists.of(parent).stream().map(ListedManifest::path).collect(Collectors.toSet());
    } catch (LostFileException e) {
      return null;
    }
  }
}
