package dev.bergwatch.connectors.source.reader;

import java.util.TreeMap;

/** Tells a reader whether a completed checkpoint holds something that it did. */
final class CheckpointTracker {
  /** The mark of restored state, which a checkpoint holds by definition. */
  static final long RESTORED = -1;

  /** Checkpoints that never complete are forgotten past this many. */
  private static final int MAX_PENDING = 64;

  private final TreeMap<Long, Long> takenAtMs = new TreeMap<>();
  private long lastTaken;
  private long lastCompleted;
  private long completedTakenAtMs;

  CheckpointTracker(long startedAtMs) {
    this.completedTakenAtMs = startedAtMs;
  }

  /** Stands for this moment: every later checkpoint holds what has happened so far. */
  long mark() {
    return lastTaken;
  }

  boolean hold(long mark) {
    return lastCompleted > mark;
  }

  /** No transaction that is still open or uncommitted began before this. */
  long uncommittedSinceMs() {
    return completedTakenAtMs;
  }

  void taken(long id, long nowMs) {
    lastTaken = id;
    takenAtMs.put(id, nowMs);
    if (takenAtMs.size() > MAX_PENDING) {
      takenAtMs.pollFirstEntry();
    }
  }

  void completed(long id) {
    // A reader that has just started may hear of a checkpoint that it took no part in.
    Long atMs = takenAtMs.get(id);
    if (atMs != null) {
      lastCompleted = id;
      completedTakenAtMs = atMs;
      takenAtMs.headMap(id, true).clear();
    }
  }
}
