package dev.bergwatch.connectors.scan;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.MaintenanceRequest.Reason;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotRefParser;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.JsonUtil;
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
      for (Snapshot snapshot : history(table).expireSnapshots().apply()) {
        work.consume(Long.toString(snapshot.snapshotId()), snapshot.timestampMillis(), 0, false);
      }
    }
    return work;
  }

  /**
   * Just what expiry looks at. Iceberg builds the version that would result, and refuses to if the
   * sort order names a dropped column, say, or the writer's clock is ahead of ours.
   */
  private static Table history(Table table) {
    ObjectNode root = JsonUtil.mapper().createObjectNode();
    root.put("format-version", 1).put("location", "history").put("last-updated-ms", 0);
    root.put("last-column-id", 0).putArray("partition-spec");
    root.putObject("schema").put("type", "struct").putArray("fields");
    table.properties().forEach(root.putObject("properties")::put);
    ArrayNode snapshots = root.putArray("snapshots");
    for (Snapshot snapshot : table.snapshots()) {
      ObjectNode entry = snapshots.addObject().put("snapshot-id", snapshot.snapshotId());
      entry.put("timestamp-ms", snapshot.timestampMillis()).put("manifest-list", "");
      if (snapshot.parentId() != null) {
        entry.put("parent-snapshot-id", snapshot.parentId());
      }
    }
    Map<String, SnapshotRef> refs = new HashMap<>(table.refs());
    if (table.currentSnapshot() != null) {
      long head = table.currentSnapshot().snapshotId();
      root.put("current-snapshot-id", head);
      root.putArray("snapshot-log").addObject().put("snapshot-id", head).put("timestamp-ms", 0);
      refs.putIfAbsent(SnapshotRef.MAIN_BRANCH, SnapshotRef.branchBuilder(head).build());
    }
    ObjectNode refsJson = root.putObject("refs");
    refs.forEach((name, ref) -> refsJson.set(name, EventJson.tree(SnapshotRefParser.toJson(ref))));
    return new BaseTable(
        new StaticTableOperations(TableMetadataParser.fromJson(root), table.io()), table.name());
  }

  /** The first time after {@code nowMs} at which time alone can change the plan. */
  public static OptionalLong nextChange(Table table, long nowMs) {
    if (!allowed(table)) {
      return OptionalLong.empty();
    }
    Set<Long> ages = new HashSet<>();
    ages.add(maxAgeMs(table));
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
    Snapshot head = table.currentSnapshot();
    LongStream.Builder times = LongStream.builder();
    for (Snapshot snapshot : table.snapshots()) {
      if (head == null || snapshot.snapshotId() != head.snapshotId()) {
        // "For ever" overflows into the past, and is dropped with it.
        ages.forEach(age -> times.add(snapshot.timestampMillis() + age + 1));
      }
    }
    return times.build().filter(time -> time > nowMs).min();
  }

  /** The table's own, for the branches that set none. */
  public static long maxAgeMs(Table table) {
    return PropertyUtil.propertyAsLong(
        table.properties(),
        TableProperties.MAX_SNAPSHOT_AGE_MS,
        TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT);
  }

  /** The table's own, for the branches that set none. */
  public static long minSnapshots(Table table) {
    return PropertyUtil.propertyAsLong(
        table.properties(),
        TableProperties.MIN_SNAPSHOTS_TO_KEEP,
        TableProperties.MIN_SNAPSHOTS_TO_KEEP_DEFAULT);
  }

  /** False when {@code gc.enabled} says that other tables may share the files. */
  public static boolean allowed(Table table) {
    return PropertyUtil.propertyAsBoolean(
        table.properties(), TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
  }
}
