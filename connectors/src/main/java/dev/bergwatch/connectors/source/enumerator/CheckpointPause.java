package dev.bergwatch.connectors.source.enumerator;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * The time after a checkpoint in which readers are sent nothing. Flink fails a job if an event
 * misses its task, as one does that comes while a savepoint stops the job; and it does not tell the
 * enumerator which checkpoint that is. So each reader says when it has gone on.
 */
final class CheckpointPause {
  /**
   * Not only the last: a checkpoint that was queued behind the savepoint begins too, and is
   * aborted.
   */
  private final Map<Integer, NavigableSet<Long>> awaitedByReader = new HashMap<>();

  void begin(long checkpointId, Set<Integer> readers) {
    readers.forEach(reader -> awaitedBy(reader).add(checkpointId));
  }

  void stillReading(int reader, long checkpointId) {
    awaitedBy(reader).headSet(checkpointId, true).clear();
  }

  void readerStarted(int reader) {
    awaitedByReader.remove(reader);
  }

  /** The readers may never hear of it. */
  void aborted(long checkpointId) {
    awaitedByReader.values().forEach(awaited -> awaited.remove(checkpointId));
  }

  boolean isOver() {
    return awaitedByReader.values().stream().allMatch(Set::isEmpty);
  }

  private NavigableSet<Long> awaitedBy(int reader) {
    return awaitedByReader.computeIfAbsent(reader, first -> new TreeSet<>());
  }
}
