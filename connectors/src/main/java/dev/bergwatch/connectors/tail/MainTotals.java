package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.delta.Base;
import dev.bergwatch.connectors.delta.ListTotals;
import dev.bergwatch.connectors.delta.LiveRecords;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.RefState;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.VersionCompleted;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * The size of {@code main} before and after a step, as a reader would find it. Manifest lists tell
 * it; summaries are the last resort.
 *
 * @param before the version that was reported last
 * @param readsManifests false under {@code files: none}
 */
record MainTotals(@Nullable Digest before, VersionFiles version, boolean readsManifests) {
  /** Around a snapshot that reaches {@code main}. */
  SnapshotInfo.@Nullable DataFiles dataFiles(Snapshot snapshot, long parent) {
    boolean root = parent == Ancestry.NO_PARENT;
    Long previous = root ? oldMain() : Long.valueOf(parent);
    Long old = dataFiles(previous);
    Long now = dataFiles(snapshot.snapshotId());
    if (now == null) {
      return null;
    }
    ListTotals list = list(snapshot.snapshotId());
    long listed = list == null ? -1 : list.dataFilesOlderThan(snapshot.snapshotId());
    long kept =
        root
            ? 0
            : listed >= 0
                ? listed
                : Math.max(0, now - SummaryTotals.count(snapshot, "added-data-files"));
    return new SnapshotInfo.DataFiles(
        old != null ? old : kept + Math.max(0, SummaryTotals.count(snapshot, "deleted-data-files")),
        kept,
        now);
  }

  /**
   * Around a whole version, which has moved {@code main} here. To count past delete files takes all
   * manifests, so that is done only if half of the records may be gone.
   */
  VersionCompleted.@Nullable Records records(@Nullable Long main) {
    ListTotals old = list(oldMain());
    ListTotals now = list(main);
    if (old != null && now != null && isCounted(old) && isCounted(now)) {
      if (old.deletes() == 0 && now.deletes() == 0) {
        return new VersionCompleted.Records(old.dataRecords(), now.dataRecords(), 0);
      }
      return mayHaveHalved(old, now, main) ? scanned(old, now, main) : null;
    }
    VersionCompleted.Records guess = estimated(now, main);
    boolean halved = guess != null && guess.before() != null && guess.after() <= guess.before() / 2;
    return halved && old != null && now != null ? scanned(old, now, main) : guess;
  }

  /** Whether the fewest records that can be left are no more than the most that can have gone. */
  private boolean mayHaveHalved(ListTotals old, ListTotals now, @Nullable Long main) {
    Snapshot head = snapshot(main);
    if (head != null
        && DataOperations.REPLACE.equals(head.operation())
        && Objects.equals(head.parentId(), oldMain())) {
      return false;
    }
    long positions = head == null ? 0 : SummaryTotals.count(head, "total-position-deletes");
    long keys = head == null ? 0 : SummaryTotals.count(head, "total-equality-deletes");
    long mostPositions = positions + keys == now.deletes() ? positions : now.deletes();
    long mostGone =
        old.dataRecords() - now.dataRecords() + Math.min(mostPositions, now.deletesBeyond(old));
    return mostGone > 0 && now.dataRecords() - mostPositions <= mostGone;
  }

  private VersionCompleted.@Nullable Records scanned(
      ListTotals old, ListTotals now, @Nullable Long main) {
    try {
      long after = version.files().count(version.metadata(), now).records();
      LiveRecords earlier = version.files().count(version.metadata(), old);
      return new VersionCompleted.Records(earlier.records(), after, earlier.equalityDeletes());
    } catch (LostFileException expired) {
      return estimated(now, main);
    }
  }

  private VersionCompleted.@Nullable Records estimated(
      @Nullable ListTotals now, @Nullable Long main) {
    Long after =
        now != null && isCounted(now) && now.deletes() == 0
            ? Long.valueOf(now.dataRecords())
            : summarized(main);
    Snapshot old = snapshot(oldMain());
    long keys = old == null ? 0 : Math.max(0, SummaryTotals.count(old, "total-equality-deletes"));
    return after == null ? null : new VersionCompleted.Records(summarized(oldMain()), after, keys);
  }

  private @Nullable Long summarized(@Nullable Long id) {
    return id == null
        ? Long.valueOf(0)
        : new SummaryTotals(version.metadata()).records(snapshot(id));
  }

  private @Nullable Long dataFiles(@Nullable Long id) {
    ListTotals list = list(id);
    long files = list == null ? -1 : list.dataFiles();
    return files >= 0
        ? Long.valueOf(files)
        : new SummaryTotals(version.metadata()).dataFiles(snapshot(id));
  }

  /** Null if it may not or cannot be read. No snapshot is an empty table. */
  private @Nullable ListTotals list(@Nullable Long id) {
    List<ListedManifest> manifests =
        id == null ? List.of() : readsManifests ? version.files().manifestsOf(base(id)) : null;
    return manifests == null ? null : new ListTotals(manifests);
  }

  private Base base(long id) {
    Snapshot retained = snapshot(id);
    if (retained != null) {
      return Base.of(retained);
    }
    RefState main = before == null ? null : before.refs().get(SnapshotRef.MAIN_BRANCH);
    return main != null && main.snapshotId() == id && main.manifestList() != null
        ? Base.list(id, main.manifestList())
        : Base.unknown();
  }

  private @Nullable Snapshot snapshot(@Nullable Long id) {
    return id == null ? null : version.metadata().snapshot(id);
  }

  private @Nullable Long oldMain() {
    return before == null ? null : before.mainSnapshotId();
  }

  private static boolean isCounted(ListTotals list) {
    return list.dataRecords() >= 0 && list.deletes() >= 0;
  }
}
