package dev.bergwatch.connectors.tail;

import dev.bergwatch.model.digest.Ancestry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Snapshot;

/** Orders snapshots by ancestry. The array's order is arbitrary, and v1 has no sequence numbers. */
final class SnapshotOrder {
  private static final Comparator<Snapshot> AGE =
      Comparator.comparingLong(Snapshot::sequenceNumber)
          .thenComparingLong(Snapshot::timestampMillis)
          .thenComparingLong(Snapshot::snapshotId);

  private SnapshotOrder() {}

  /**
   * The ids of the snapshots that are not yet known, each after its parent and otherwise by age.
   */
  static List<Long> parentsFirst(List<Snapshot> snapshots, Ancestry known) {
    List<Snapshot> fresh =
        snapshots.stream().filter(s -> !known.contains(s.snapshotId())).sorted(AGE).toList();
    Map<Long, Snapshot> waiting = new HashMap<>();
    fresh.forEach(snapshot -> waiting.put(snapshot.snapshotId(), snapshot));
    List<Long> ordered = new ArrayList<>();
    for (Snapshot snapshot : fresh) {
      Deque<Long> line = new ArrayDeque<>();
      Snapshot next = waiting.remove(snapshot.snapshotId());
      while (next != null) {
        line.push(next.snapshotId());
        next = waiting.remove(Ancestry.parentOf(next));
      }
      ordered.addAll(line);
    }
    return List.copyOf(ordered);
  }
}
