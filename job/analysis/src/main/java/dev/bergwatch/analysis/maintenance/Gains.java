package dev.bergwatch.analysis.maintenance;

import static dev.bergwatch.model.event.MaintenanceAction.REWRITE_DATA_FILES;
import static dev.bergwatch.model.event.MaintenanceAction.REWRITE_MANIFESTS;
import static dev.bergwatch.model.event.MaintenanceAction.REWRITE_POSITION_DELETE_FILES;

import com.google.common.collect.Maps;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.delta.Base;
import dev.bergwatch.connectors.delta.FileDelta;
import dev.bergwatch.connectors.delta.SnapshotFiles;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestLists;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceGain;
import dev.bergwatch.model.event.PartitionPublished;
import dev.bergwatch.model.policy.Masking;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * Measures what rewrites did for requests, from the {@code replace} commits since each was last
 * sent. Comparing a partition then and now would also count what writers added meanwhile.
 */
final class Gains {
  /** The most rewrites that one check reads. */
  private static final int MAX_REWRITES = 1000;

  private final TableMetadata table;
  private final SnapshotFiles files;
  private final ManifestLists lists;

  /** The targets whose request the walk has not reached yet, with its snapshot. */
  private final Map<Target, Long> ahead;

  private final Map<Target, MaintenanceGain> sums = new HashMap<>();

  private Gains(TableHead head, Masking masking, Map<Target, Long> since) {
    this.table = head.metadata();
    this.files = new SnapshotFiles(head.storage(), masking);
    this.lists = new ManifestLists(head.storage());
    this.ahead = new HashMap<>(since);
  }

  /**
   * Leaves out a target for which nothing was rewritten, or whose history cannot all be read.
   *
   * @param since the snapshot that each request was made from
   */
  static Map<Target, MaintenanceGain> of(TableHead head, Masking masking, Map<Target, Long> since) {
    Gains gains = new Gains(head, masking, since);
    gains.walk();
    gains.sums.keySet().removeAll(gains.ahead.keySet());
    return gains.sums;
  }

  private void walk() {
    Snapshot snapshot = table.currentSnapshot();
    int rewrites = 0;
    // Counted, since damaged metadata can make a snapshot its own ancestor.
    for (int left = table.snapshots().size(); snapshot != null && left > 0; left--) {
      ahead.values().removeAll(Set.of(snapshot.snapshotId()));
      Long parentId = snapshot.parentId();
      if (ahead.isEmpty() || parentId == null) {
        return;
      }
      Snapshot parent = table.snapshot(parentId);
      if (DataOperations.REPLACE.equals(snapshot.operation())
          && (parent == null || ++rewrites > MAX_REWRITES || !measure(snapshot, parent))) {
        return;
      }
      // The request's own snapshot may have expired.
      ahead.values().removeAll(Set.of(parentId));
      snapshot = parent;
    }
  }

  /** False if its manifests or its parent's are gone. */
  private boolean measure(Snapshot rewrite, Snapshot parent) {
    try {
      FileDelta delta = files.delta(table, rewrite, Base.of(parent));
      if (!delta.comparedWithBase()) {
        return false;
      }
      Map<Partition, MaintenanceGain> touched = new HashMap<>();
      Set<Partition> wanted =
          ahead.keySet().stream().map(Target::partition).collect(Collectors.toSet());
      AtomicBoolean changedFiles = new AtomicBoolean();
      delta.totals(
          totals -> {
            changedFiles.set(true);
            Partition partition = new Partition(totals.specId(), totals.partition());
            wanted.stream()
                .filter(each -> each.includes(partition))
                .forEach(each -> touched.merge(each, gainOf(totals), MaintenanceGain::plus));
          });
      // To one action only, or sums would count a file twice.
      touched.forEach(
          (partition, gain) ->
              add(
                  gain.filesBefore() + gain.filesAfter() > 0
                      ? REWRITE_DATA_FILES
                      : REWRITE_POSITION_DELETE_FILES,
                  partition,
                  gain));
      if (!changedFiles.get()) {
        measureManifests(rewrite, parent);
      }
      return true;
    } catch (LostFileException gone) {
      return false;
    }
  }

  private void measureManifests(Snapshot rewrite, Snapshot parent) {
    Map<String, ListedManifest> before = manifestsOf(parent);
    Map<String, ListedManifest> after = manifestsOf(rewrite);
    for (ListedManifest gone : Maps.filterKeys(before, path -> !after.containsKey(path)).values()) {
      addManifest(gone, new MaintenanceGain(1, 0, gone.length(), 0, 0, 0));
    }
    for (ListedManifest made : Maps.filterKeys(after, path -> !before.containsKey(path)).values()) {
      addManifest(made, new MaintenanceGain(0, 1, 0, made.length(), 0, 0));
    }
  }

  private Map<String, ListedManifest> manifestsOf(Snapshot snapshot) {
    return lists.of(snapshot).stream()
        .collect(Collectors.toMap(ListedManifest::path, each -> each, (first, copy) -> first));
  }

  private void addManifest(ListedManifest manifest, MaintenanceGain gain) {
    add(REWRITE_MANIFESTS, Target.manifests(manifest.specId()).partition(), gain);
  }

  private void add(MaintenanceAction action, Partition partition, MaintenanceGain gain) {
    Target target = new Target(action, partition);
    if (ahead.containsKey(target)) {
      sums.merge(target, gain, MaintenanceGain::plus);
    }
  }

  private static MaintenanceGain gainOf(PartitionPublished totals) {
    return new MaintenanceGain(
        totals.dataFilesRemoved(),
        totals.dataFilesAdded(),
        totals.dataBytesRemoved() + totals.deleteBytesRemoved(),
        totals.dataBytesAdded() + totals.deleteBytesAdded(),
        totals.deleteFilesRemoved(),
        totals.deleteFilesAdded());
  }
}
