package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.concurrent.MemoryBudget;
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
public final class VersionReader {
  private static final int MAX_AHEAD = 16;

  /** What a parsed version takes for each snapshot, and for every four columns of its schemas. */
  private static final long BYTES_PER_ITEM = 2_000;

  private static final long MIN_VERSION_BYTES = 256 << 10;

  private static final int MAX_PREFETCHED_SNAPSHOTS = 4;

  private final TableHead head;
  private final List<VersionRef> versions;
  private final Consumer<Snapshot> prefetch;
  private final int window;
  private final long versionBytes;
  private final Deque<Future<TableVersion>> ahead = new ArrayDeque<>();
  private int submitted;

  /** Prefetch is called, on another thread, with the snapshots that a version seems to add. */
  public VersionReader(TableHead head, List<VersionRef> versions, Consumer<Snapshot> prefetch) {
    this.head = head;
    this.versions = versions;
    this.prefetch = prefetch;
    TableMetadata metadata = head.metadata();
    int items =
        metadata.snapshots().size() + metadata.schemas().size() * metadata.lastColumnId() / 4;
    boolean remote = head.storage().isRemote(versions.get(0).location());
    this.window = remote ? MAX_AHEAD : Runtime.getRuntime().availableProcessors();
    this.versionBytes = Math.max(MIN_VERSION_BYTES, items * BYTES_PER_ITEM);
  }

  boolean hasNext() {
    return !ahead.isEmpty() || submitted < versions.size();
  }

  /**
   * The next version.
   *
   * @throws LostFileException if its file is gone or corrupt; the reader has then moved past it
   */
  public TableVersion next() {
    if (versions.size() == 1) {
      return head.read(versions.get(submitted++));
    }
    MemoryBudget.Lease memory = head.storage().memory();
    // The version that is wanted now is covered by what was reserved with the head.
    while (ahead.size() <= window
        && submitted < versions.size()
        && (ahead.isEmpty() || memory.tryReserve(versionBytes))) {
      int index = submitted++;
      ahead.add(CompletableFuture.supplyAsync(() -> read(index), head.storage().fetchers()));
    }
    memory.release(ahead.size() > 1 ? versionBytes : 0);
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
