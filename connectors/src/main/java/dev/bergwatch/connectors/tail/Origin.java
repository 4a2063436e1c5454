package dev.bergwatch.connectors.tail;

import dev.bergwatch.model.digest.VersionRef;
import java.util.List;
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

  /** Whether the table had a past before it was watched. In a replay, nothing counts as that. */
  boolean hasHistory() {
    return !created && watchedSinceMs != 0;
  }

  /**
   * How many of these versions, which follow the reported one, are history. That is all up to the
   * head at discovery; the writers' clocks count only where the log does not list it.
   */
  int historyAmong(List<VersionRef> versions, VersionRef reported) {
    if (head != null) {
      if (head.identity() == reported.identity()) {
        return 0;
      }
      int place = versions.stream().map(VersionRef::fileName).toList().indexOf(head.fileName());
      if (place >= 0) {
        return place + 1;
      }
    }
    long endMs = head == null ? watchedSinceMs : head.lastUpdatedMs();
    return (int) versions.stream().takeWhile(version -> version.lastUpdatedMs() < endMs).count();
  }

  Origin after(@Nullable Predecessor other) {
    return new Origin(created, watchedSinceMs, head, other);
  }
}
