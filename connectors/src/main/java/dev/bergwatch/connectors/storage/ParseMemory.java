package dev.bergwatch.connectors.storage;

import dev.bergwatch.connectors.concurrent.MemoryBudget;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Charges a lease for the table metadata that a thread parses. The lease is bound to the thread,
 * since the parsing may happen deep inside Iceberg's catalog client.
 */
public final class ParseMemory {
  /** The text, Jackson's tree and Iceberg's objects, for each byte of text. */
  private static final int EXPANSION = 8;

  private static final int CHUNK_BYTES = 64 << 10;
  private static final ThreadLocal<ParseMemory> CURRENT = new ThreadLocal<>();

  private final MemoryBudget.Lease lease;
  private final boolean mayWait;
  private final AtomicLong reserved = new AtomicLong();
  private final AtomicBoolean waited = new AtomicBoolean();

  private ParseMemory(MemoryBudget.Lease lease, boolean mayWait) {
    this.lease = lease;
    this.mayWait = mayWait;
  }

  /** A parse's result, and what stays reserved for it until its user releases that. */
  public record Held<T>(T value, long bytes) {}

  private static final class NoRoom extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** Runs a parse. The share of its peak that the result goes on needing stays reserved. */
  public static <T> T charging(MemoryBudget.Lease lease, double keptShare, Supplier<T> parse) {
    ParseMemory memory = new ParseMemory(lease, true);
    CURRENT.set(memory);
    try {
      return parse.get();
    } finally {
      CURRENT.remove();
      lease.release((long) (memory.reserved.get() * (1 - keptShare)));
    }
  }

  /** For reading ahead: runs a parse in the room that is free, and gives it up if that runs out. */
  public static <T> Optional<Held<T>> ifFree(MemoryBudget.Lease lease, Supplier<T> parse) {
    ParseMemory memory = new ParseMemory(lease, false);
    CURRENT.set(memory);
    long kept = 0;
    try {
      T value = parse.get();
      kept = memory.reserved.get() / 2;
      return Optional.of(new Held<>(value, kept));
    } catch (NoRoom e) {
      return Optional.empty();
    } finally {
      CURRENT.remove();
      lease.release(memory.reserved.get() - kept);
    }
  }

  /** The work, charged to this thread's lease on whichever thread it runs. */
  public static <T> Callable<T> inheriting(Callable<T> work) {
    ParseMemory memory = CURRENT.get();
    return () -> {
      CURRENT.set(memory);
      try {
        return work.call();
      } finally {
        CURRENT.remove();
      }
    };
  }

  /** Whether this thread's parse has had to wait for room since this was last asked. */
  public static boolean hasWaited() {
    ParseMemory memory = CURRENT.get();
    return memory != null && memory.waited.getAndSet(memory.lease.isWaiting());
  }

  /** Reads up to so much text, and waits as it goes for the room to parse it. */
  public static byte[] read(InputStream in, int maxBytes) throws IOException {
    ParseMemory memory = CURRENT.get();
    List<byte[]> chunks = new ArrayList<>();
    int length = 0;
    for (int read = CHUNK_BYTES; read == CHUNK_BYTES; length += read) {
      byte[] chunk = new byte[CHUNK_BYTES];
      read = in.readNBytes(chunk, 0, Math.min(CHUNK_BYTES, maxBytes - length));
      chunks.add(chunk);
      if (memory != null) {
        memory.reserve((long) EXPANSION * read);
      }
    }
    ByteBuffer text = ByteBuffer.allocate(length);
    chunks.forEach(chunk -> text.put(chunk, 0, Math.min(CHUNK_BYTES, text.remaining())));
    return text.array();
  }

  /** This thread's lease. A command has none, and gets a budget to itself. */
  static MemoryBudget.Lease currentLease() {
    ParseMemory memory = CURRENT.get();
    return memory == null ? MemoryBudget.ofHeap(4).lease() : memory.lease;
  }

  private void reserve(long bytes) {
    if (!lease.tryReserve(bytes)) {
      if (!mayWait) {
        throw new NoRoom();
      }
      waited.set(true);
      lease.reserve(bytes);
    }
    reserved.addAndGet(bytes);
  }
}
