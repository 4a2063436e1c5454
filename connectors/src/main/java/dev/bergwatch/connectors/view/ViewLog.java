package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.tail.Start;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.view.ViewHistoryEntry;
import org.apache.iceberg.view.ViewMetadata;

/**
 * The versions that a view has had, oldest first, as far as its metadata still holds them. Unlike a
 * table, a view keeps no list of its older files.
 */
record ViewLog(List<Entry> entries) {

  /**
   * A version became the current one.
   *
   * @param occurrence counts earlier equal entries: a version that returns may keep its time
   */
  record Entry(long timeMs, int versionId, int occurrence) {
    /** Goes into event ids. */
    String label() {
      return timeMs + "/" + versionId + "/" + occurrence;
    }
  }

  /** It ends with the current version, also where a writer has left that out of the log. */
  static ViewLog of(ViewMetadata head) {
    List<Entry> entries = new ArrayList<>();
    Map<List<Long>, Integer> counts = new HashMap<>();
    for (ViewHistoryEntry logged : head.history()) {
      int count =
          counts.merge(
              List.of(logged.timestampMillis(), (long) logged.versionId()), 1, Integer::sum);
      if (head.version(logged.versionId()) == null) {
        entries.clear();
      } else {
        entries.add(new Entry(logged.timestampMillis(), logged.versionId(), count - 1));
      }
    }
    if (entries.isEmpty()
        || entries.get(entries.size() - 1).versionId() != head.currentVersionId()) {
      entries.add(new Entry(head.currentVersion().timestampMillis(), head.currentVersionId(), 0));
    }
    return new ViewLog(entries);
  }

  Entry last() {
    return entries.get(entries.size() - 1);
  }

  /** The entry at which reporting begins. */
  Entry startOf(Start start) {
    return switch (start.mode()) {
      case LATEST, INVENTORY -> last();
      case EARLIEST -> entries.get(0);
      case TIMESTAMP ->
          entries.stream()
              .filter(entry -> entry.timeMs() <= start.timeMs())
              .reduce(entries.get(0), (older, newer) -> newer);
    };
  }

  /** What followed an entry; empty if the log no longer shows that nothing came in between. */
  Optional<List<Entry>> after(Entry known) {
    int place = entries.indexOf(known);
    if (place >= 0) {
      return Optional.of(entries.subList(place + 1, entries.size()));
    }
    // A view that keeps one version always loses the last, but its ids then tell whether it
    // skipped.
    return entries.size() == 1 && last().versionId() == known.versionId() + 1
        ? Optional.of(entries)
        : Optional.empty();
  }

  /** Whether it ends before an entry that it lacks. */
  boolean endsBefore(Entry known) {
    return after(known).isEmpty() && last().timeMs() <= known.timeMs();
  }
}
