package dev.bergwatch.connectors.delta;

import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestLists;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The way from a snapshot to its file events. One instance serves one catch-up of one table on one
 * thread, and keeps the last manifest list; only {@link #prefetch} is for other threads.
 */
public final class SnapshotFiles {
  private final Storage storage;
  private final Masking masking;
  private final ManifestLists lists;
  private final int maxKeys;

  public SnapshotFiles(Storage storage, Masking masking) {
    this(storage, masking, LiveDifference.MAX_KEYS);
  }

  SnapshotFiles(Storage storage, Masking masking, int maxKeys) {
    this.storage = storage;
    this.masking = masking;
    this.lists = new ManifestLists(storage);
    this.maxKeys = maxKeys;
  }

  /**
   * Works out the snapshot's live files less the base's, and the reverse. If the base can no longer
   * be read, the status of the entries decides instead.
   *
   * @throws LostFileException if the snapshot's own list or manifests are gone or corrupt
   */
  public FileDelta delta(TableMetadata version, Snapshot snapshot, Base base) {
    // The base comes first: it is usually the list that was read last.
    List<ListedManifest> before = manifestsOf(base);
    List<ListedManifest> after = lists.of(snapshot);
    FileDelta.Plan plan = before == null ? null : compare(before, after);
    return new FileDelta(
        snapshot,
        new FileEvents(storage, masking, version, snapshot.snapshotId()),
        plan == null ? EntryStatus.plan(storage, snapshot, after) : plan);
  }

  /** Sends a {@code file.existing} for each live file. Throws as {@link FileDelta#events} does. */
  public void inventory(
      TableMetadata version, Snapshot snapshot, EventScope scope, Consumer<Event> out) {
    new FileEvents(storage, masking, version, snapshot.snapshotId())
        .sendFiles(
            ManifestSelection.live(lists.of(snapshot)),
            EventType.FILE_EXISTING,
            scope,
            out,
            FileWorker.Sums.NONE);
  }

  /**
   * Reads every manifest of a list.
   *
   * @throws LostFileException if one is gone or corrupt
   */
  public LiveRecords count(TableMetadata version, ListTotals list) {
    // Nothing that is read here is shown, and masking would run partitions together.
    return LiveRecords.count(
        new FileEvents(storage, Masking.DEFAULT, version, 0), storage, list.manifests());
  }

  /** Starts to fetch the snapshot's list and its own small manifests. Never waits or throws. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure is for the real read to report.
  public void prefetch(Snapshot snapshot) {
    String location = snapshot.manifestListLocation();
    if (location != null && storage.isRemote(location)) {
      storage
          .prefetch(location)
          .thenAcceptAsync(
              list -> prefetchOwn(snapshot, ManifestLists.parse(storage, location, list)),
              storage.fetchers());
    }
  }

  private void prefetchOwn(Snapshot snapshot, List<ListedManifest> manifests) {
    manifests.stream()
        .filter(manifest -> Objects.equals(manifest.addedSnapshotId(), snapshot.snapshotId()))
        .limit(ManifestScan.FETCH_AHEAD)
        .forEach(manifest -> ManifestScan.prefetchIfSmall(storage, manifest));
  }

  /** Null if they are not known, or their list is gone or corrupt. */
  public @Nullable List<ListedManifest> manifestsOf(Base base) {
    try {
      if (base instanceof Base.Retained retained) {
        return lists.of(retained.snapshot());
      } else if (base instanceof Base.Remembered remembered) {
        return lists.at(remembered.manifestList());
      }
      return base instanceof Base.None ? List.of() : null;
    } catch (LostFileException expired) {
      return null;
    }
  }

  /** Returns null if a manifest that only the base lists is lost. */
  private FileDelta.@Nullable Plan compare(
      List<ListedManifest> before, List<ListedManifest> after) {
    List<ManifestSelection> gained = ManifestSelection.live(without(after, before));
    boolean lostNone = before.size() + gained.size() == after.size();
    if (lostNone) {
      return new FileDelta.Plan(true, gained, gained, List.of());
    }
    LiveDifference difference =
        new LiveDifference(
            storage, gained, ManifestSelection.live(without(before, after)), maxKeys);
    try {
      difference.compute();
    } catch (LiveDifference.OwnManifestLost e) {
      throw e.lost;
    } catch (LostFileException expired) {
      return null;
    }
    return new FileDelta.Plan(true, gained, difference.added(), difference.removed());
  }

  /** Each of {@code others} cancels one manifest with its path. */
  private static List<ListedManifest> without(
      List<ListedManifest> manifests, List<ListedManifest> others) {
    Map<String, Integer> copies = new HashMap<>(2 * others.size());
    others.forEach(other -> copies.merge(other.path(), 1, Integer::sum));
    List<ListedManifest> rest = new ArrayList<>();
    for (ListedManifest manifest : manifests) {
      if (copies.merge(manifest.path(), -1, Integer::sum) < 0) {
        rest.add(manifest);
      }
    }
    return rest;
  }
}
