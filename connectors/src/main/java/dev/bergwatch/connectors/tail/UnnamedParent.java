package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.delta.Base;
import dev.bergwatch.connectors.delta.SnapshotFiles;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.tail.VersionTransition.Kind;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.RefState;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parent of a new snapshot on {@code main} that names none. Such a snapshot may start the
 * table afresh, as after REPLACE TABLE; but Nessie's REST endpoint serves every snapshot that way.
 * The finding goes into the target's digest, so a restore agrees.
 *
 * @param reported the metadata of the version before, where it was read
 * @param files null if no manifest list may be read
 */
record UnnamedParent(
    Digest before, @Nullable TableMetadata reported, @Nullable SnapshotFiles files) {

  VersionTransition addTo(VersionTransition transition, TableVersion version) {
    Digest after = transition.target();
    Long main = after.mainSnapshotId();
    for (long id : transition.newSnapshots()) {
      if (main == null || after.snapshots().parentOf(id) != Ancestry.NO_PARENT) {
        continue;
      }
      Set<Long> line = after.snapshots().lineOf(main);
      if (line.contains(id) && !line.contains(before.mainSnapshotId())) {
        long parent = parentOf(version.metadata().snapshot(id), transition.kind(), version);
        return transition.towards(after.withSnapshots(after.snapshots().withParent(id, parent)));
      }
    }
    return transition;
  }

  private long parentOf(Snapshot root, Kind kind, TableVersion version) {
    boolean alone = version.log().isEmpty() && version.metadata().snapshots().size() == 1;
    Long oldMain = before.mainSnapshotId();
    if (oldMain == null) {
      return alone && kind == Kind.UNLOGGED && skipsCommits(root)
          ? Ancestry.UNSEEN_PARENT
          : Ancestry.NO_PARENT;
    }
    if (!alone && (kind == Kind.REWRITTEN || !keepsManifests(root))) {
      return Ancestry.NO_PARENT;
    }
    return kind == Kind.NEXT || (kind == Kind.UNLOGGED && !skipsCommits(root))
        ? oldMain
        : Ancestry.UNSEEN_PARENT;
  }

  private boolean skipsCommits(Snapshot root) {
    if (root.sequenceNumber() > 0) {
      return root.sequenceNumber() != lastSequenceNumber() + 1;
    }
    // Format 1 has no sequence numbers, but a new manifest names the snapshot that wrote it.
    Set<String> old = paths(oldManifests());
    return manifests(Base.of(root)).stream()
        .filter(manifest -> !old.contains(manifest.path()))
        .map(ListedManifest::addedSnapshotId)
        .filter(Objects::nonNull)
        .anyMatch(writer -> writer != root.snapshotId());
  }

  /** The manifests can only understate it, which errs towards a gap. */
  private long lastSequenceNumber() {
    return reported != null
        ? reported.lastSequenceNumber()
        : oldManifests().stream().mapToLong(ListedManifest::sequenceNumber).max().orElse(0);
  }

  private boolean keepsManifests(Snapshot root) {
    Set<String> old = paths(oldManifests());
    return paths(manifests(Base.of(root))).stream().anyMatch(old::contains);
  }

  private List<ListedManifest> oldManifests() {
    RefState main = before.refs().get(SnapshotRef.MAIN_BRANCH);
    return main == null || main.manifestList() == null
        ? List.of()
        : manifests(Base.list(main.snapshotId(), main.manifestList()));
  }

  private List<ListedManifest> manifests(Base snapshot) {
    return files == null
        ? List.of()
        : Objects.requireNonNullElse(files.manifestsOf(snapshot), List.of());
  }

  private static Set<String> paths(List<ListedManifest> manifests) {
    return manifests.stream().map(ListedManifest::path).collect(Collectors.toSet());
  }
}
