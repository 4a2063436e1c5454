package dev.bergwatch.model.digest;

import dev.bergwatch.model.event.RefChange;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A branch or tag.
 *
 * @param manifestList kept so that the next snapshot can be compared with this one even when the
 *     metadata no longer lists it
 * @param retention the ref's retention settings, in their stored form
 */
public record RefState(
    long snapshotId, boolean branch, @Nullable String manifestList, String retention) {

  static Map<String, RefState> allOf(TableMetadata metadata) {
    Map<String, SnapshotRef> refs = new TreeMap<>(metadata.refs());
    Snapshot current = metadata.currentSnapshot();
    if (current != null) {
      // Iceberg invents main when "refs" is absent, but not when it is empty.
      refs.putIfAbsent(
          SnapshotRef.MAIN_BRANCH, SnapshotRef.branchBuilder(current.snapshotId()).build());
    }
    Map<String, RefState> states = new TreeMap<>();
    refs.forEach((name, ref) -> states.put(name, of(ref, metadata.snapshot(ref.snapshotId()))));
    return Collections.unmodifiableMap(states);
  }

  private static RefState of(SnapshotRef ref, @Nullable Snapshot head) {
    return new RefState(
        ref.snapshotId(),
        ref.isBranch(),
        head == null ? null : head.manifestListLocation(),
        ref.minSnapshotsToKeep() + "/" + ref.maxSnapshotAgeMs() + "/" + ref.maxRefAgeMs());
  }

  /** Null if it sets none. */
  RefChange.@Nullable Retention ownRetention() {
    String[] values = retention.split("/", -1);
    RefChange.Retention own =
        new RefChange.Retention(number(values[0]), number(values[1]), number(values[2]));
    return own.equals(RefChange.Retention.NONE) ? null : own;
  }

  private static @Nullable Long number(String stored) {
    return stored.equals("null") ? null : Long.valueOf(stored);
  }

  public String type() {
    return branch ? "branch" : "tag";
  }
}
