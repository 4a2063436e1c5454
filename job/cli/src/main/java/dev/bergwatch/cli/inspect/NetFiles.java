package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.delta.Base;
import dev.bergwatch.connectors.delta.FileDelta;
import dev.bergwatch.connectors.delta.SnapshotFiles;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.event.PartitionPublished;
import dev.bergwatch.model.policy.Masking;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The files, data and deletes together, that are live on {@code main} in one version only. */
record NetFiles(long added, long addedBytes, long removed, long removedBytes) {
  private static final NetFiles NONE = new NetFiles(0, 0, 0, 0);

  /** Null when the manifests of either version are gone. */
  static @Nullable NetFiles between(Storage storage, TableMetadata from, TableMetadata to) {
    Snapshot before = from.currentSnapshot();
    Snapshot after = to.currentSnapshot();
    if (after == null) {
      NetFiles reverse = before == null ? NONE : between(storage, to, from);
      return reverse == null ? null : new NetFiles(0, 0, reverse.added, reverse.addedBytes);
    }
    if (before != null && before.snapshotId() == after.snapshotId()) {
      return NONE;
    }
    try {
      FileDelta delta =
          new SnapshotFiles(storage, Masking.DEFAULT)
              .delta(to, after, before == null ? Base.none() : Base.of(before));
      if (!delta.comparedWithBase()) {
        return null;
      }
      AtomicReference<NetFiles> sum = new AtomicReference<>(NONE);
      delta.totals(partition -> sum.updateAndGet(net -> net.plus(partition)));
      return sum.get();
    } catch (LostFileException e) {
      return null;
    }
  }

  String words() {
    return "%s added (%s), %s removed (%s)"
        .formatted(
            Text.count(added, "file"),
            Text.size(addedBytes),
            Text.number(removed),
            Text.size(removedBytes));
  }

  private NetFiles plus(PartitionPublished partition) {
    return new NetFiles(
        added + partition.dataFilesAdded() + partition.deleteFilesAdded(),
        addedBytes + partition.dataBytesAdded() + partition.deleteBytesAdded(),
        removed + partition.dataFilesRemoved() + partition.deleteFilesRemoved(),
        removedBytes + partition.dataBytesRemoved() + partition.deleteBytesRemoved());
  }
}
