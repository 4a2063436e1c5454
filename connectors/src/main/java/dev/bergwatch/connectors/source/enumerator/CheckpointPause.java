package dev.bergwatch.connectors.source.enumerator;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The time after a checkpoint in which readers are sent nothing. Flink fails a job if an event
 * misses its task, as one does that comes while a savepoint stops the job; and it does not tell the
 * enumerator which checkpoint that is. So each reader says when it has gone on.
 */
final class CheckpointPause {
  private final Map<Integer, Long> awaitedByReader = new HashMap<>();

  void begin(long checkpointId, Set<Integer> readers) {
    readers.forEach(reader -> awaitedByReader.put(reader, checkpointId));
  }

  void stillReading(int reader, long checkpointId) {
    awaitedByReader.remove(reader, checkpointId);
  }

  void readerStarted(int reader) {
    awaitedByReader.remove(reader);
  }

  /** The readers may never hear of it. */
  void aborted(long checkpointId) {
    awaitedByReader.values().removeIf(awaited -> awaited == checkpointId);
  }

  boolean isOver() {
    return awaitedByReader.isEmpty();
  }
}
