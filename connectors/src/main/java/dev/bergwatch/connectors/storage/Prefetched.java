package dev.bergwatch.connectors.storage;

import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.concurrent.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Small files that were read before anyone asked, each held until it is taken or pushed out. */
final class Prefetched {
  private static final int MAX_FILE_BYTES = 1 << 20;

  /** Reading further ahead saves no waiting, and older files were probably never wanted. */
  private static final int MAX_FILES = 256;

  private final Function<String, InputStream> opener;
  private final Executor fetchers;
  private final MemoryBudget.Lease memory;

  /** Oldest first. */
  private final Map<String, CompletableFuture<byte[]>> files = new LinkedHashMap<>();

  Prefetched(Function<String, InputStream> opener, Executor fetchers, MemoryBudget.Lease memory) {
    this.opener = opener;
    this.fetchers = fetchers;
    this.memory = memory;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nobody has asked for the file that makes room.
  synchronized CompletableFuture<byte[]> start(String path) {
    CompletableFuture<byte[]> started = files.get(path);
    if (started != null) {
      return started;
    }
    if (files.size() >= MAX_FILES) {
      remove(files.keySet().iterator().next());
    }
    if (!memory.tryReserve(MAX_FILE_BYTES)) {
      return CompletableFuture.failedFuture(new IllegalStateException("Too much is read ahead"));
    }
    CompletableFuture<byte[]> file =
        CompletableFuture.supplyAsync(() -> read(path), fetchers)
            .whenComplete(
                (bytes, failure) ->
                    memory.release(MAX_FILE_BYTES - (bytes == null ? 0 : bytes.length)));
    files.put(path, file);
    return file;
  }

  /** Null unless the file was read ahead successfully: a failure is for the real read to report. */
  byte @Nullable [] take(String path) {
    CompletableFuture<byte[]> file = remove(path);
    return file == null
        ? null
        : Threads.join(file.handle((bytes, failure) -> Optional.ofNullable(bytes))).orElse(null);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A file that failed holds nothing.
  private synchronized @Nullable CompletableFuture<byte[]> remove(String path) {
    CompletableFuture<byte[]> file = files.remove(path);
    if (file != null) {
      file.thenAccept(bytes -> memory.release(bytes.length));
    }
    return file;
  }

  private byte[] read(String path) {
    try (InputStream in = opener.apply(path)) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        throw new IllegalStateException("Too large to read ahead");
      }
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
