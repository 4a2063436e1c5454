package dev.bergwatch.model.digest;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SnapshotsRemoved;
import dev.bergwatch.model.event.StatisticsChange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The changes to a table's refs, retained snapshots and statistics files. */
public final class SnapshotDiff {
  /** About 22 KB of ids, well inside a Kafka record. */
  private static final int IDS_PER_EVENT = 1000;

  private SnapshotDiff() {}

  /** In order of name. */
  public static List<Change> refs(Digest before, Digest after) {
    if (before.refs().equals(after.refs())) {
      return List.of();
    }
    // A link that expired in this very version is still known from the old digest.
    Ancestry known = after.snapshots().union(before.snapshots());
    Set<String> names = new TreeSet<>(before.refs().keySet());
    names.addAll(after.refs().keySet());
    List<Change> changes = new ArrayList<>();
    for (String name : names) {
      RefState old = before.refs().get(name);
      RefState now = after.refs().get(name);
      RefChange.Kind kind = kind(old, now, known);
      if (kind != null) {
        String type = requireNonNull(now == null ? old : now).type();
        RefChange change =
            new RefChange(name, type, id(old), id(now), kind, retention(old), retention(now));
        changes.add(new Change(EventType.REF_CHANGED, name, change));
      }
    }
    return changes;
  }

  public static List<Change> removals(Digest before, Digest after) {
    List<String> gone =
        before.snapshots().missingFrom(after.snapshots()).mapToObj(Long::toString).toList();
    List<Change> changes = new ArrayList<>();
    for (int from = 0; from < gone.size(); from += IDS_PER_EVENT) {
      List<String> chunk = gone.subList(from, Math.min(gone.size(), from + IDS_PER_EVENT));
      changes.add(
          new Change(EventType.SNAPSHOT_REMOVED, chunk.get(0), new SnapshotsRemoved(chunk)));
    }
    return changes;
  }

  public static List<Change> statistics(Digest before, Digest after) {
    StatisticsChange change =
        new StatisticsChange(
            minus(after.statistics(), before.statistics()),
            minus(before.statistics(), after.statistics()));
    return change.added().isEmpty() && change.removed().isEmpty()
        ? List.of()
        : List.of(new Change(EventType.STATISTICS_CHANGED, "", change));
  }

  private static RefChange.@Nullable Kind kind(
      @Nullable RefState old, @Nullable RefState now, Ancestry known) {
    if (old == null) {
      return RefChange.Kind.CREATED;
    }
    if (now == null) {
      return RefChange.Kind.REMOVED;
    }
    if (old.snapshotId() == now.snapshotId()) {
      return old.branch() == now.branch() && old.retention().equals(now.retention())
          ? null
          : RefChange.Kind.UPDATED;
    }
    if (known.lineOf(now.snapshotId()).contains(old.snapshotId())) {
      return RefChange.Kind.ADVANCED;
    }
    return known.lineOf(old.snapshotId()).contains(now.snapshotId())
        ? RefChange.Kind.ROLLED_BACK
        : RefChange.Kind.MOVED;
  }

  private static @Nullable String id(@Nullable RefState ref) {
    return ref == null ? null : Long.toString(ref.snapshotId());
  }

  private static RefChange.@Nullable Retention retention(@Nullable RefState ref) {
    return ref == null ? null : ref.ownRetention();
  }

  private static <T> List<T> minus(List<T> these, List<T> those) {
    Set<T> others = new HashSet<>(those);
    return these.stream().filter(item -> !others.contains(item)).toList();
  }
}
