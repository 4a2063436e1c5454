package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.storage.ParseMemory.Held;
import dev.bergwatch.model.digest.VersionRef;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;

/** Reads versions in order, several ahead, since each costs a round trip and a parse. */
public final class VersionReader {
  private static final int MAX_AHEAD = 16;

  /** Reserved for each read ahead beside what it parses, which bounds the threads. */
  private static final long READ_BYTES = 256 << 10;

  private static final int MAX_PREFETCHED_SNAPSHOTS = 4;

  private final TableHead head;
  private final List<VersionRef> versions;
  private final Consumer<Snapshot> prefetch;
  private final MemoryBudget.Lease memory;

  /** The reads of the versions from the next one on. */
  private final Deque<Future<Optional<Held<TableVersion>>>> ahead = new ArrayDeque<>();

  private int window;
  private int next;

  /** Prefetch is called, on another thread, with the snapshots that a version seems to add. */
  public VersionReader(TableHead head, List<VersionRef> versions, Consumer<Snapshot> prefetch) {
    this.head = head;
    this.versions = versions;
    this.prefetch = prefetch;
    this.memory = head.storage().memory();
    boolean remote = head.storage().isRemote(versions.get(0).location());
    this.window = remote ? MAX_AHEAD : Runtime.getRuntime().availableProcessors();
  }

  boolean hasNext() {
    return next < versions.size();
  }

  /**
   * The next version.
   *
   * @throws LostFileException if its file is gone or corrupt; the reader has then moved past it
   */
  public TableVersion next() {
    int index = next++;
    Future<Optional<Held<TableVersion>>> started = ahead.poll();
    while (ahead.size() < window
        && next + ahead.size() < versions.size()
        && memory.tryReserve(READ_BYTES)) {
      int later = next + ahead.size();
      ahead.add(CompletableFuture.supplyAsync(() -> readAhead(later), head.storage().fetchers()));
    }
    if (started != null) {
      memory.release(READ_BYTES);
      Held<TableVersion> held = Threads.join(started).orElse(null);
      if (held != null) {
        // The version that is wanted now is covered by what was reserved with the head.
        memory.release(held.bytes());
        return held.value();
      }
      // Or each version might be read twice.
      window /= 2;
    }
    return head.read(versions.get(index));
  }

  private Optional<Held<TableVersion>> readAhead(int index) {
    Optional<Held<TableVersion>> version = head.readAhead(versions.get(index));
    // Times are only a guess at what is new, which is all that reading ahead needs.
    long previousMs = versions.get(index - 1).lastUpdatedMs();
    version.stream()
        .flatMap(held -> held.value().metadata().snapshots().stream())
        .filter(snapshot -> snapshot.timestampMillis() > previousMs)
        .limit(MAX_PREFETCHED_SNAPSHOTS)
        .forEach(prefetch);
    return version;
  }
}
