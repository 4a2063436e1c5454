package dev.bergwatch.connectors.storage;

import dev.bergwatch.connectors.concurrent.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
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
  private static final int MAX_FILES = 256;
  private static final long MAX_BYTES = 16L << 20;

  private final Function<String, InputStream> opener;
  private final Executor fetchers;

  /** Oldest first. */
  private final Map<String, CompletableFuture<byte[]>> files = new LinkedHashMap<>();

  Prefetched(Function<String, InputStream> opener, Executor fetchers) {
    this.opener = opener;
    this.fetchers = fetchers;
  }

  synchronized CompletableFuture<byte[]> start(String path) {
    CompletableFuture<byte[]> started = files.get(path);
    if (started != null) {
      return started;
    }
    if (!makeRoom()) {
      return CompletableFuture.failedFuture(new IllegalStateException("Too much is read ahead"));
    }
    CompletableFuture<byte[]> file = CompletableFuture.supplyAsync(() -> read(path), fetchers);
    files.put(path, file);
    return file;
  }

  /** Null unless the file was read ahead successfully: a failure is for the real read to report. */
  byte @Nullable [] take(String path) {
    CompletableFuture<byte[]> file;
    synchronized (this) {
      file = files.remove(path);
    }
    return file == null
        ? null
        : Threads.join(file.handle((bytes, failure) -> Optional.ofNullable(bytes))).orElse(null);
  }

  /** Files in flight are not weighed, so the bound is exceeded by at most those. */
  private boolean makeRoom() {
    long bytes = files.values().stream().mapToLong(Prefetched::weight).sum();
    Iterator<CompletableFuture<byte[]>> oldest = files.values().iterator();
    while (files.size() >= MAX_FILES || bytes > MAX_BYTES) {
      CompletableFuture<byte[]> file = oldest.next();
      if (!file.isDone()) {
        return false;
      }
      bytes = Math.max(0, bytes - weight(file));
      oldest.remove();
    }
    return true;
  }

  private static long weight(CompletableFuture<byte[]> file) {
    return file.isDone() && !file.isCompletedExceptionally() ? file.join().length : 0;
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
