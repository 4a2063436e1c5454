package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.model.digest.VersionRef;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Reads versions in order, several ahead, since each costs a round trip and a parse. */
final class VersionReader {
  private static final int MAX_AHEAD = 16;

  /** The versions held ahead have about this many snapshots and columns in all: some 16 MB. */
  private static final int WEIGHT_AHEAD = 8_000;

  private static final int MAX_PREFETCHED_SNAPSHOTS = 4;

  private final TableHead head;
  private final List<VersionRef> versions;
  private final Consumer<Snapshot> prefetch;
  private final int window;
  private final Deque<Future<TableVersion>> ahead = new ArrayDeque<>();
  private int submitted;

  /** Prefetch is called, on another thread, with the snapshots that a version seems to add. */
  VersionReader(TableHead head, List<VersionRef> versions, Consumer<Snapshot> prefetch) {
    this.head = head;
    this.versions = versions;
    this.prefetch = prefetch;
    TableMetadata metadata = head.metadata();
    int weight =
        1 + metadata.snapshots().size() + metadata.schemas().size() * metadata.lastColumnId() / 4;
    boolean remote = head.storage().isRemote(versions.get(0).location());
    this.window =
        Math.max(
            1,
            Math.min(
                remote ? MAX_AHEAD : Runtime.getRuntime().availableProcessors(),
                WEIGHT_AHEAD / weight));
  }

  boolean hasNext() {
    return !ahead.isEmpty() || submitted < versions.size();
  }

  /**
   * The next version.
   *
   * @throws LostFileException if its file is gone or corrupt; the reader has then moved past it
   */
  TableVersion next() {
    if (versions.size() == 1) {
      return head.read(versions.get(submitted++));
    }
    while (ahead.size() <= window && submitted < versions.size()) {
      int index = submitted++;
      ahead.add(CompletableFuture.supplyAsync(() -> read(index), head.storage().fetchers()));
    }
    return Threads.join(ahead.remove());
  }

  private TableVersion read(int index) {
    TableVersion version = head.read(versions.get(index));
    if (index > 0) {
      // Times are only a guess at what is new, which is all that reading ahead needs.
      long previousMs = versions.get(index - 1).lastUpdatedMs();
      version.metadata().snapshots().stream()
          .filter(snapshot -> snapshot.timestampMillis() > previousMs)
          .limit(MAX_PREFETCHED_SNAPSHOTS)
          .forEach(prefetch);
    }
    return version;
  }
}
