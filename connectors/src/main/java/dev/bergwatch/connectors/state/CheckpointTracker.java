package dev.bergwatch.connectors.state;

import java.util.TreeMap;

/** Tells a task whether a completed checkpoint holds something that it did. */
public final class CheckpointTracker {
  /** The mark of restored state, which a checkpoint holds by definition. */
  public static final long RESTORED = -1;

  /** Checkpoints that never complete are forgotten past this many. */
  private static final int MAX_PENDING = 64;

  private final TreeMap<Long, Long> takenAtMs = new TreeMap<>();
  private long lastTaken;
  private long lastCompleted;
  private long completedTakenAtMs;

  public CheckpointTracker(long startedAtMs) {
    this.completedTakenAtMs = startedAtMs;
  }

  /** Stands for this moment: every later checkpoint holds what has happened so far. */
  public long mark() {
    return lastTaken;
  }

  public boolean hold(long mark) {
    return lastCompleted > mark;
  }

  /** No transaction that is still open or uncommitted began before this. */
  public long uncommittedSinceMs() {
    return completedTakenAtMs;
  }

  public void taken(long id, long nowMs) {
    lastTaken = id;
    takenAtMs.put(id, nowMs);
    if (takenAtMs.size() > MAX_PENDING) {
      takenAtMs.pollFirstEntry();
    }
  }

  public void completed(long id) {
    // A task that has just started may hear of a checkpoint that it took no part in.
    Long atMs = takenAtMs.get(id);
    if (atMs != null) {
      lastCompleted = id;
      completedTakenAtMs = atMs;
      takenAtMs.headMap(id, true).clear();
    }
  }
}
