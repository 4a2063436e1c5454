package dev.bergwatch.analysis.maintenance;

import static dev.bergwatch.model.event.MaintenanceAction.REWRITE_DATA_FILES;
import static dev.bergwatch.model.event.MaintenanceAction.REWRITE_POSITION_DELETE_FILES;

import com.google.common.base.Stopwatch;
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
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

  /**
   * Targets that a rewrite touched along with another spec, so that its files cannot be told apart.
   */
  private final Set<Target> mixed = new HashSet<>();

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
   * @param patience after which no more rewrites are read, so that the check ends in time
   */
  static Map<Target, MaintenanceGain> of(
      TableHead head, Masking masking, Map<Target, Long> since, Duration patience) {
    Gains gains = new Gains(head, masking, since);
    gains.walk(patience);
    gains.sums.keySet().removeAll(gains.mixed);
    gains.sums.keySet().removeAll(gains.ahead.keySet());
    return gains.sums;
  }

  private void walk(Duration patience) {
    Stopwatch walking = Stopwatch.createStarted();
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
          && (parent == null
              || ++rewrites > MAX_REWRITES
              || walking.elapsed().compareTo(patience) >= 0
              || !measure(snapshot, parent))) {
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
      Set<Integer> specs = new HashSet<>();
      Set<Target> touched = new HashSet<>();
      delta.totals(
          totals -> {
            specs.add(totals.specId());
            ownerOf(totals)
                .ifPresent(
                    target -> {
                      touched.add(target);
                      sums.merge(target, gainOf(totals), MaintenanceGain::plus);
                    });
          });
      if (specs.isEmpty()) {
        measureManifests(rewrite, parent);
      } else if (specs.size() > 1) {
        touched.stream()
            .filter(target -> !target.partition().values().isEmpty())
            .forEach(mixed::add);
      }
      return true;
    } catch (LostFileException gone) {
      return false;
    }
  }

  /** The action follows from the files alone, or two checks could count them for two requests. */
  private Optional<Target> ownerOf(PartitionPublished totals) {
    MaintenanceAction action =
        totals.dataFilesAdded() + totals.dataFilesRemoved() > 0
            ? REWRITE_DATA_FILES
            : REWRITE_POSITION_DELETE_FILES;
    Partition partition = new Partition(totals.specId(), totals.partition());
    return ahead.keySet().stream()
        .filter(target -> target.action() == action && target.partition().includes(partition))
        .max(Comparator.comparingInt(target -> target.partition().values().size()));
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
    Target target = Target.manifests(manifest.specId());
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
