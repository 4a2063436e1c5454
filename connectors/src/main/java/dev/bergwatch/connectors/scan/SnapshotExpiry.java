package dev.bergwatch.connectors.scan;

import dev.bergwatch.model.event.MaintenanceRequest.Reason;
import java.util.HashSet;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/** What {@code expire_snapshots} would do under the table's own retention. It reads no file. */
public final class SnapshotExpiry {
  private SnapshotExpiry() {}

  /** The snapshots that are past their retention now; none if the table forbids collection. */
  public static Work plan(Table table) {
    Work work = new Work();
    work.because(Reason.PAST_RETENTION);
    if (allowed(table)) {
      // Without commit() this only computes.
      for (Snapshot snapshot : table.expireSnapshots().apply()) {
        work.consume(Long.toString(snapshot.snapshotId()), snapshot.timestampMillis(), 0, false);
      }
    }
    return work;
  }

  /** The first time after {@code nowMs} at which time alone can change the plan. */
  public static OptionalLong nextChange(Table table, long nowMs) {
    if (!allowed(table)) {
      return OptionalLong.empty();
    }
    Set<Long> ages = new HashSet<>();
    ages.add(
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.MAX_SNAPSHOT_AGE_MS,
            TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT));
    ages.add(
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.MAX_REF_AGE_MS,
            TableProperties.MAX_REF_AGE_MS_DEFAULT));
    for (SnapshotRef ref : table.refs().values()) {
      Stream.of(ref.maxSnapshotAgeMs(), ref.maxRefAgeMs())
          .filter(Objects::nonNull)
          .forEach(ages::add);
    }
    LongStream.Builder times = LongStream.builder();
    for (Snapshot snapshot : table.snapshots()) {
      if (!snapshot.equals(table.currentSnapshot())) {
        // "For ever" overflows into the past, and is dropped with it.
        ages.forEach(age -> times.add(snapshot.timestampMillis() + age + 1));
      }
    }
    return times.build().filter(time -> time > nowMs).min();
  }

  /** False when {@code gc.enabled} says that other tables may share the files. */
  public static boolean allowed(Table table) {
    return PropertyUtil.propertyAsBoolean(
        table.properties(), TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
  }
}
