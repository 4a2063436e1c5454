package dev.bergwatch.connectors.manifest;

import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.storage.Storage;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a manifest's blocks on the pool, and drains their workers in order. A failure comes where
 * one thread would have met it: after every entry before it.
 */
final class ParallelBlocks {
  /** For all manifests together: more would find no core, and take other tables' memory. */
  private static final Semaphore AHEAD =
      new Semaphore(Math.min(16, 2 * Runtime.getRuntime().availableProcessors()));

  /** A worker that holds this much stops. The reading thread does the rest of its block. */
  private static final int MAX_HELD_BYTES = 1 << 20;

  private static final long RESERVED_BYTES = (long) MAX_HELD_BYTES + AvroFile.MAX_AHEAD_BYTES;

  private final ManifestReader reader;
  private final Storage storage;
  private final Supplier<BlockWorker> workers;
  private final Deque<Slot> busy = new ArrayDeque<>();
  private final Deque<Slot> idle = new ArrayDeque<>();
  private final Set<Integer> columnIds = new HashSet<>();
  private int reservedSlots;
  private long nextRowId;

  ParallelBlocks(
      ManifestReader reader, Storage storage, Supplier<BlockWorker> workers, long firstRowId) {
    this.reader = reader;
    this.storage = storage;
    this.workers = workers;
    this.nextRowId = firstRowId;
  }

  void run() {
    try {
      for (Block block = nextBlock(); block != null; block = nextBlock()) {
        start(block);
        // The room for a large block is given back as soon as the next is asked for.
        drainTo(block.length > AvroFile.MAX_AHEAD_BYTES ? 0 : reservedSlots);
      }
      drainTo(0);
    } finally {
      busy.forEach(slot -> slot.task.cancel(false));
      storage.memory().release(reservedSlots * RESERVED_BYTES);
      AHEAD.release(reservedSlots);
    }
  }

  private @Nullable Block nextBlock() {
    try {
      return reader.nextBlock();
    } catch (RuntimeException e) {
      drainTo(0);
      throw e;
    }
  }

  /** The first block is left to the reading thread: most manifests have no other. */
  private void start(Block block) {
    Slot slot = idle.isEmpty() ? new Slot() : idle.pop();
    long firstPosition = reader.entriesInBlocks() - block.records;
    slot.decoder.begin(block, firstPosition);
    slot.task = new FutureTask<>(slot::work, slot);
    busy.add(slot);
    if (firstPosition > 0) {
      reserveSlot();
      storage.pool().execute(slot.task);
    }
  }

  private void reserveSlot() {
    if (AHEAD.tryAcquire()) {
      if (storage.memory().tryReserve(RESERVED_BYTES)) {
        reservedSlots++;
      } else {
        AHEAD.release();
      }
    }
  }

  private void drainTo(int size) {
    while (busy.size() > size) {
      Slot slot = busy.remove();
      // Whichever thread gets to it first does the work, so a busy pool holds up nothing.
      slot.task.run();
      Threads.join(slot.task).drain();
      while (slot.decoder.hasNext()) {
        slot.work();
        slot.drain();
      }
      nextRowId += slot.decoder.inheritingRows();
      idle.push(slot);
    }
  }

  /** A worker, and the block that it is on. */
  private final class Slot {
    private final EntryDecoder decoder = reader.newDecoder();
    private final BlockWorker worker = workers.get();
    private FutureTask<Slot> task = new FutureTask<>(() -> this);
    private @Nullable Exception corruption;

    void work() {
      for (long held = 0;
          held < MAX_HELD_BYTES && decoder.hasNext();
          held += worker.add(decoder.entry())) {
        try {
          decoder.next();
        } catch (IOException | RuntimeException e) {
          corruption = e;
          return;
        }
      }
    }

    void drain() {
      // Counted together, so that the limit does not depend on which worker had which block.
      decoder.entry().statistics.moveNewIdsTo(columnIds);
      if (columnIds.size() > ColumnStatistics.MAX_COLUMNS) {
        throw reader.corrupt(ColumnStatistics.tooManyColumns());
      }
      worker.drain(nextRowId);
      if (corruption != null) {
        throw reader.corrupt(corruption);
      }
    }
  }
}
