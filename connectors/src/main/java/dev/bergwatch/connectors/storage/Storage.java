package dev.bergwatch.connectors.storage;

import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.concurrent.Threads;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of one table, for the length of one catch-up or command. Safe for many threads.
 * Local files bypass Hadoop, which is slow to start and rejects a copy that has stale checksums.
 */
public final class Storage {
  private static final ExecutorService COMPUTE =
      Threads.pool("compute", Runtime.getRuntime().availableProcessors());
  private static final ExecutorService READ_AHEAD = Threads.cached("read-ahead");

  private final Function<String, Optional<Path>> localFiles;
  private final Supplier<FileIO> remote;
  private final MemoryBudget.Lease memory = ParseMemory.currentLease();
  private final Prefetched prefetched = new Prefetched(this::openNow, READ_AHEAD, memory);

  private volatile UnaryOperator<String> places = UnaryOperator.identity();

  private Storage(Function<String, Optional<Path>> localFiles, Supplier<FileIO> remote) {
    this.localFiles = localFiles;
    this.remote = remote;
  }

  /**
   * Reads through a FileIO that someone else closes. Pass {@code table::io} where there is a table:
   * a REST catalog closes the FileIO once the table is no longer reachable.
   */
  public static Storage over(Supplier<FileIO> io) {
    return new Storage(Locations::local, io);
  }

  /** Reads a local copy of a table that records another location, without touching the network. */
  public static Storage ofCopy(Path metadataFolder, String recordedLocation) {
    return new Storage(
        new TableCopy(metadataFolder, recordedLocation).andThen(Optional::of),
        () -> {
          throw new IllegalStateException("Every file of a copy is local");
        });
  }

  /** From now on, completes the paths that lack a bucket. Only the table's metadata tells how. */
  public void resolveAgainst(TablePaths table) {
    places = table::resolve;
  }

  /**
   * Opens a file for one sequential read; the stream is not buffered.
   *
   * @throws LostFileException here or on the first read, if the file does not exist
   */
  public InputStream open(String path) {
    byte[] bytes = prefetched.take(path);
    return bytes == null ? openNow(path) : new ByteArrayInputStream(bytes);
  }

  /**
   * Starts reading a small file, so that the next {@link #open} of it need not wait. The future
   * fails if the file is large or unreadable, or too much is held already; {@code open} then reads
   * it as usual.
   */
  public CompletableFuture<byte[]> prefetch(String path) {
    return prefetched.start(path);
  }

  /** Whether reading ahead could save any waiting. */
  public boolean isRemote(String path) {
    return localFiles.apply(places.apply(path)).isEmpty();
  }

  /** For random access, and for Iceberg's own readers. */
  public InputFile inputFile(String path) {
    String place = places.apply(path);
    return localFiles
        .apply(place)
        .<InputFile>map(file -> new LocalInputFile(path, file))
        .orElseGet(() -> remote.get().newInputFile(place));
  }

  /** Lets Iceberg's planners read through this storage. */
  public ReadOnlyFileIO io() {
    return this::inputFile;
  }

  /** One thread per core, shared by all tables: for work that never waits. */
  public Executor pool() {
    return COMPUTE;
  }

  /** For reads that may hang. Each reserves memory first, which bounds their number. */
  public Executor fetchers() {
    return READ_AHEAD;
  }

  /** What the reading of this table holds in memory. */
  public MemoryBudget.Lease memory() {
    return memory;
  }

  /** Claims no more than was found out, which is nothing about a place where we did not look. */
  public LostFileException missing(String path, @Nullable Throwable cause) {
    String place = places.apply(path);
    return localFiles.apply(place).equals(Locations.local(place))
        ? LostFileException.missing(place, cause)
        : LostFileException.missingFromCopy(path, cause);
  }

  private InputStream openNow(String path) {
    try {
      InputStream in = inputFile(path).newStream();
      return isRemote(path) ? new ObjectStream(places.apply(path), in) : in;
    } catch (NotFoundException e) {
      throw missing(path, e);
    }
  }
}
