package dev.bergwatch.connectors.storage;

import dev.bergwatch.connectors.concurrent.MemoryBudget;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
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
  private long reserved;

  private ParseMemory(MemoryBudget.Lease lease) {
    this.lease = lease;
  }

  /** Runs a parse. The share of its peak that the result goes on needing stays reserved. */
  public static <T> T charging(MemoryBudget.Lease lease, double keptShare, Supplier<T> parse) {
    ParseMemory memory = new ParseMemory(lease);
    CURRENT.set(memory);
    try {
      return parse.get();
    } finally {
      CURRENT.remove();
      lease.release((long) (memory.reserved * (1 - keptShare)));
    }
  }

  /** Reads up to so much text, and waits as it goes for the room to parse it. */
  public static byte[] read(InputStream in, int maxBytes) throws IOException {
    ParseMemory memory = CURRENT.get();
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    byte[] chunk;
    do {
      chunk = in.readNBytes(Math.min(CHUNK_BYTES, maxBytes - text.size()));
      if (memory != null) {
        memory.lease.reserve((long) EXPANSION * chunk.length);
        memory.reserved += (long) EXPANSION * chunk.length;
      }
      text.writeBytes(chunk);
    } while (chunk.length == CHUNK_BYTES);
    return text.toByteArray();
  }

  /** This thread's lease. A command has none, and gets a budget to itself. */
  static MemoryBudget.Lease currentLease() {
    ParseMemory memory = CURRENT.get();
    return memory == null ? MemoryBudget.ofHeap(4).lease() : memory.lease;
  }
}
