package dev.bergwatch.connectors.tail;

import dev.bergwatch.model.digest.VersionRef;
import org.jspecify.annotations.Nullable;

/**
 * How a table came to be watched.
 *
 * @param created true if it appeared while its catalog was watched: it is read from its first
 *     version
 * @param watchedSinceMs zero in a replay
 * @param head its head at that moment, if that could be read: where {@code latest} starts
 */
public record Origin(
    boolean created,
    long watchedSinceMs,
    @Nullable VersionRef head,
    @Nullable Predecessor predecessor) {
  public static final Origin REPLAY = new Origin(false, 0, null, null);

  Origin after(@Nullable Predecessor other) {
    return new Origin(created, watchedSinceMs, head, other);
  }
}
