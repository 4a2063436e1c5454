package dev.bergwatch.connectors.manifest;

import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** An Avro container file as a header and a sequence of blocks, inflated ahead on the pool. */
final class AvroFile implements AutoCloseable {
  /** The header holds the table's schema: about 1 MB for 10,000 columns. */
  static final int MAX_HEADER_BYTES = 16 << 20;

  /** Java writes blocks of 64 KB; PyIceberg writes a whole manifest as one. */
  static final int MAX_BLOCK_BYTES = 128 << 20;

  private static final int MAX_HEADER_KEYS = 1_000;
  private static final int BLOCKS_AHEAD = 16;

  /** A larger block waits until it is needed, so the window holds at most 16 MB. */
  static final int MAX_AHEAD_BYTES = 1 << 20;

  private static final byte[] MAGIC = {'O', 'b', 'j', 1};
  private static final byte[] ENCRYPTED = {'A', 'G', 'S', '1'};
  private static final int SYNC_BYTES = 16;

  private final AvroInput in;
  private final Executor pool;
  private final MemoryBudget.Lease memory;
  private final Map<String, byte[]> header = new HashMap<>();
  private final byte[] sync;
  private final Codec codec;
  private final Deque<Pending> window = new ArrayDeque<>();
  private long storedInWindow;

  /** Of the memory budget, for large blocks: in all, and for the one that was handed out last. */
  private long reserved;

  private long reservedForLast;

  private Runnable beforeLargeBlock = () -> {};

  private AvroFile(AvroInput in, Storage storage) {
    this.in = in;
    this.pool = storage.pool();
    this.memory = storage.memory();
    readHeader();
    this.sync = in.read(SYNC_BYTES);
    String name = header("avro.codec");
    try {
      this.codec = name == null ? Codec.NULL : Codec.named(name);
    } catch (IOException e) {
      throw in.corrupt(Failures.describe(e), e);
    }
  }

  static AvroFile open(Storage storage, String path) {
    return of(storage, path, storage.open(path));
  }

  static AvroFile of(Storage storage, String path, InputStream stream) {
    AvroInput in = new AvroInput(storage, path, stream);
    try {
      return new AvroFile(in, storage);
    } catch (RuntimeException e) {
      in.close();
      throw e;
    }
  }

  AvroInput input() {
    return in;
  }

  @Nullable String header(String key) {
    byte[] value = header.get(key);
    return value == null ? null : new String(value, StandardCharsets.UTF_8);
  }

  /** What the cache makes of the writer's Avro schema. */
  <T> T layout(ParsedOnce<T> layouts) {
    String schema = header("avro.schema");
    if (schema == null) {
      throw in.corrupt("it has no Avro schema", null);
    }
    try {
      return layouts.get(schema);
    } catch (RuntimeException e) {
      throw corrupt(e);
    }
  }

  /** Runs on the reading thread, before room is taken for a block of more than 1 MB. */
  void beforeLargeBlock(Runnable action) {
    beforeLargeBlock = action;
  }

  /** Returns null after the last block. */
  @Nullable Block next() {
    release(reservedForLast);
    reservedForLast = 0;
    while (window.size() < BLOCKS_AHEAD && storedInWindow < MAX_AHEAD_BYTES && !in.atEnd()) {
      Pending block = readBlock();
      storedInWindow += block.stored.length;
      if (!window.isEmpty()) {
        block.startOnPool();
      }
      window.add(block);
    }
    Pending first = window.poll();
    if (first == null) {
      return null;
    }
    storedInWindow -= first.stored.length;
    long before = reserved;
    Block block = first.await();
    if (reserved > before) {
      // Room was taken for the most that it might have inflated to.
      release(reserved - before - block.length);
    }
    reservedForLast =
        reserved - before + (first.stored.length > MAX_AHEAD_BYTES ? first.stored.length : 0);
    return block;
  }

  /** For a failure to decode bytes that are in memory, which no retry can mend. */
  LostFileException corrupt(Throwable cause) {
    if (cause instanceof OverLimitException) {
      return in.corrupt(Failures.describe(cause), cause);
    }
    boolean explained = cause.getMessage() != null && !(cause instanceof IndexOutOfBoundsException);
    return in.corrupt(
        "it is corrupt: " + (explained ? Failures.describe(cause) : "a record cannot be decoded"),
        cause);
  }

  @Override
  public void close() {
    window.forEach(block -> block.task.cancel(false));
    release(reserved);
    in.close();
  }

  private void reserve(long bytes) {
    beforeLargeBlock.run();
    memory.reserve(bytes);
    reserved += bytes;
  }

  private void release(long bytes) {
    if (bytes > 0) {
      memory.release(bytes);
      reserved -= bytes;
    }
  }

  private void readHeader() {
    byte[] magic = in.read(MAGIC.length);
    if (!Arrays.equals(magic, MAGIC)) {
      throw in.corrupt(
          Arrays.equals(magic, ENCRYPTED)
              ? "it is encrypted; set watch.files to none for this table"
              : "it is not an Avro file",
          null);
    }
    for (long count = in.readLong(); count != 0; count = in.readLong()) {
      if (count < 0) {
        in.readLong();
      }
      for (long left = count < 0 ? -count : count; left > 0; left--) {
        header.put(new String(readHeaderBytes(), StandardCharsets.UTF_8), readHeaderBytes());
      }
    }
  }

  private byte[] readHeaderBytes() {
    long size = in.readLong();
    if (size < 0 || size > MAX_HEADER_BYTES - in.position() || header.size() >= MAX_HEADER_KEYS) {
      throw in.corrupt("its Avro header is over the limit of 16 MB and 1,000 keys", null);
    }
    return in.read((int) size);
  }

  private Pending readBlock() {
    long records = in.readLong();
    long size = in.readLong();
    if (records < 0 || size < 0) {
      throw in.corrupt("it is corrupt: a block has a negative size", null);
    } else if (size > MAX_BLOCK_BYTES) {
      throw blockTooLarge();
    } else if (size > MAX_AHEAD_BYTES) {
      reserve(size);
    }
    byte[] stored = in.read((int) size);
    if (!Arrays.equals(in.read(SYNC_BYTES), sync)) {
      throw in.corrupt("it is corrupt: a block does not end in the file's marker", null);
    }
    return new Pending(stored, records);
  }

  private LostFileException blockTooLarge() {
    return in.corrupt("an Avro block is over the limit of 128 MB", null);
  }

  /**
   * A block that is inflated by whichever thread gets to it first, so a busy pool holds up nothing.
   */
  private final class Pending {
    final byte[] stored;
    final long records;
    final FutureTask<@Nullable Block> task;

    Pending(byte[] stored, long records) {
      this.stored = stored;
      this.records = records;
      this.task = new FutureTask<>(() -> codec.inflate(stored, records, MAX_AHEAD_BYTES));
    }

    void startOnPool() {
      pool.execute(task);
    }

    Block await() {
      task.run();
      try {
        Block block = task.get();
        for (int limit : List.of(Codec.MAX_GROWN_BYTES, MAX_BLOCK_BYTES)) {
          if (block == null) {
            reserve(limit);
            block = codec.inflate(stored, records, limit);
          }
        }
        if (block == null) {
          throw blockTooLarge();
        }
        return block;
      } catch (IOException e) {
        throw corrupt(e);
      } catch (ExecutionException e) {
        if (e.getCause() instanceof Error error) {
          throw error;
        }
        throw corrupt(Objects.requireNonNullElse(e.getCause(), e));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw in.failed(new InterruptedIOException("interrupted"));
      }
    }
  }
}
