package dev.bergwatch.model.event;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every kind of event, with the record that holds its data. */
public enum EventType {
  TABLE_DISCOVERED("table.discovered", TableBaseline.class),
  TABLE_CREATED("table.created", TableBaseline.class),
  TABLE_RENAMED("table.renamed", TableRenamed.class),
  TABLE_DROPPED("table.dropped", TableDropped.class),
  GAP_DETECTED("gap.detected", Gap.class),
  TABLE_CHANGED("table.changed", TableChange.class),
  PROPERTY_CHANGED("property.changed", PropertyChange.class),
  SCHEMA_CHANGED("schema.changed", SchemaChange.class),
  PARTITION_SPEC_CHANGED("partition_spec.changed", PartitionSpecChange.class),
  SORT_ORDER_CHANGED("sort_order.changed", SortOrderChange.class),
  SNAPSHOT_ADDED("snapshot.added", SnapshotInfo.class),
  MANIFEST_ADDED("manifest.added", ManifestInfo.class),
  FILE_ADDED("file.added", FileInfo.class),
  FILE_REMOVED("file.removed", FileInfo.class),
  SNAPSHOT_COMPLETED("snapshot.completed", SnapshotCompleted.class),
  PARTITION_PUBLISHED("partition.published", PartitionPublished.class),
  SNAPSHOT_PUBLISHED("snapshot.published", SnapshotInfo.class),
  REF_CHANGED("ref.changed", RefChange.class),
  INVENTORY_STARTED("inventory.started", InventoryStarted.class),
  FILE_EXISTING("file.existing", FileInfo.class),
  INVENTORY_COMPLETED("inventory.completed", InventoryCompleted.class),
  SNAPSHOT_REMOVED("snapshot.removed", SnapshotsRemoved.class),
  STATISTICS_CHANGED("statistics.changed", StatisticsChange.class),
  VERSION_COMPLETED("version.completed", VersionCompleted.class),
  TABLE_FAILED("table.failed", TableFailure.class),
  TABLE_RECOVERED("table.recovered", TableFailure.class),

  HEARTBEAT("heartbeat", Heartbeat.class),
  ALERT_RAISED("alert.raised", Alert.class),
  ALERT_RESOLVED("alert.resolved", Alert.class),
  MAINTENANCE_REQUESTED("maintenance.requested", MaintenanceRequest.class),
  MAINTENANCE_RESOLVED("maintenance.resolved", MaintenanceResolution.class),
  FILE_INSPECTED("file.inspected", FileInspection.class),

  /** Inside the job only: as of the event's time, the table has no unreported version. */
  TABLE_CURRENT("table.current", NoData.class),

  /** Inside the job only: the table is no longer watched, so state kept for it can go. */
  TABLE_RELEASED("table.released", NoData.class);

  private static final String PREFIX = "bergwatch.";
  private static final Map<String, EventType> BY_NAME =
      Stream.of(values()).collect(Collectors.toUnmodifiableMap(EventType::wireName, type -> type));

  private final String shortName;
  private final Class<? extends EventData> dataClass;

  EventType(String shortName, Class<? extends EventData> dataClass) {
    this.shortName = shortName;
    this.dataClass = dataClass;
  }

  /** Finds a type by its name, with or without the prefix. */
  public static Optional<EventType> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name.startsWith(PREFIX) ? name : PREFIX + name));
  }

  /** For example {@code property.changed}. */
  public String shortName() {
    return shortName;
  }

  /** For example {@code bergwatch.property.changed}. */
  public String wireName() {
    return PREFIX + shortName;
  }

  Class<? extends EventData> dataClass() {
    return dataClass;
  }

  /** True for the high-volume events that the {@code changes} feed leaves out. */
  public boolean fileLevel() {
    return shortName.startsWith("file.")
        || shortName.startsWith("manifest.")
        || shortName.startsWith("inventory.");
  }

  /** True for signals between operators, which never reach a topic. */
  public boolean internal() {
    return dataClass == NoData.class;
  }
}
