package dev.bergwatch.model.event;

import dev.bergwatch.model.Internal;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every kind of event, with the record that holds its data. */
public enum EventType {
  TABLE_DISCOVERED("table.discovered", TableBaseline.class, Route.TABLE),
  TABLE_CREATED("table.created", TableBaseline.class, Route.TABLE),
  TABLE_RENAMED("table.renamed", TableRenamed.class, Route.TABLE),
  TABLE_DROPPED("table.dropped", TableDropped.class, Route.TABLE),
  GAP_DETECTED("gap.detected", Gap.class, Route.TABLE),
  TABLE_CHANGED("table.changed", TableChange.class, Route.TABLE),
  PROPERTY_CHANGED("property.changed", PropertyChange.class, Route.TABLE),
  SCHEMA_CHANGED("schema.changed", SchemaChange.class, Route.TABLE),
  PARTITION_SPEC_CHANGED("partition_spec.changed", PartitionSpecChange.class, Route.TABLE),
  SORT_ORDER_CHANGED("sort_order.changed", SortOrderChange.class, Route.TABLE),
  SNAPSHOT_ADDED("snapshot.added", SnapshotInfo.class, Route.TABLE),
  MANIFEST_ADDED("manifest.added", ManifestInfo.class, Route.FILE),
  FILE_ADDED("file.added", FileInfo.class, Route.FILE),
  FILE_REMOVED("file.removed", FileInfo.class, Route.FILE),
  SNAPSHOT_COMPLETED("snapshot.completed", SnapshotCompleted.class, Route.TABLE),
  PARTITION_PUBLISHED("partition.published", PartitionPublished.class, Route.TABLE),
  SNAPSHOT_PUBLISHED("snapshot.published", SnapshotInfo.class, Route.TABLE),
  REF_CHANGED("ref.changed", RefChange.class, Route.TABLE),
  INVENTORY_STARTED("inventory.started", InventoryStarted.class, Route.FILE),
  FILE_EXISTING("file.existing", FileInfo.class, Route.FILE),
  INVENTORY_COMPLETED("inventory.completed", InventoryCompleted.class, Route.FILE),
  SNAPSHOT_REMOVED("snapshot.removed", SnapshotsRemoved.class, Route.TABLE),
  STATISTICS_CHANGED("statistics.changed", StatisticsChange.class, Route.TABLE),
  VERSION_COMPLETED("version.completed", VersionCompleted.class, Route.TABLE),
  TABLE_FAILED("table.failed", TableFailure.class, Route.TABLE),
  TABLE_RECOVERED("table.recovered", TableFailure.class, Route.TABLE),

  HEARTBEAT("heartbeat", Heartbeat.class, Route.STATUS),
  VERSION_ATTRIBUTED("version.attributed", VersionAttributed.class, Route.AUTHOR),
  ALERT_RAISED("alert.raised", Alert.class, Route.ALERT),
  ALERT_RESOLVED("alert.resolved", Alert.class, Route.ALERT),
  MAINTENANCE_REQUESTED("maintenance.requested", MaintenanceRequest.class, Route.MAINTENANCE),
  MAINTENANCE_RESOLVED("maintenance.resolved", MaintenanceResolution.class, Route.MAINTENANCE),
  FILE_INSPECTED("file.inspected", FileInspection.class, Route.INSPECTION),
  PARTITION_READY("partition.ready", PartitionReady.class, Route.READINESS),
  PARTITION_LATE("partition.late", PartitionLate.class, Route.READINESS),
  COMMAND_COMPLETED("command.completed", CommandCompleted.class, Route.REPLY),
  TABLE_DESCRIBED("table.described", TableBaseline.class, Route.REPLY),
  FAILURE_DESCRIBED("failure.described", TableFailure.class, Route.REPLY),
  ALERT_DESCRIBED("alert.described", Alert.class, Route.ALERT),
  SILENCES_CHANGED("silences.changed", SilencesChanged.class, Route.ALERT),
  MAINTENANCE_DESCRIBED("maintenance.described", MaintenanceRequest.class, Route.MAINTENANCE),
  VIEW_DISCOVERED("view.discovered", ViewInfo.class, Route.VIEW),
  VIEW_CREATED("view.created", ViewInfo.class, Route.VIEW),
  VIEW_CHANGED("view.changed", ViewChanged.class, Route.VIEW),
  VIEW_RENAMED("view.renamed", ViewRenamed.class, Route.VIEW),
  VIEW_DROPPED("view.dropped", ViewInfo.class, Route.VIEW),
  VIEW_FAILED("view.failed", TableFailure.class, Route.VIEW),
  VIEW_RECOVERED("view.recovered", TableFailure.class, Route.VIEW),
  VIEW_DESCRIBED("view.described", ViewInfo.class, Route.REPLY),

  /** Inside the job only: the commits of new data that the table retains. */
  TABLE_HISTORY("table.history", TableHistory.class, Route.SIGNAL),

  /** Inside the job only: as of the event's time, the table has no unreported version. */
  TABLE_CURRENT("table.current", TableCurrent.class, Route.SIGNAL),

  /** Inside the job only: the table is no longer watched, so state kept for it can go. */
  TABLE_RELEASED("table.released", NoData.class, Route.SIGNAL),
  /** Inside the job only: a message or a catalog's log says who made a version of the table. */
  AUTHOR_CLAIMED("author.claimed", AuthorClaim.class, Route.SIGNAL),
  /** Inside the job only: stands in for the heartbeat, where that is switched off. */
  READER_STATUS("reader.status", Heartbeat.class, Route.SIGNAL),
  /** Inside the job only: what a command means for the feeds. */
  COMMAND_TAKEN("command.taken", CommandTaken.class, Route.SIGNAL),
  /** Inside the job only: a view with its inputs' locations and schemas. */
  VIEW_RESOLVED("view.resolved", ViewResolved.class, Route.SIGNAL),
  /** Inside the job only: a catalog's views have all been looked at since the event's time. */
  VIEWS_CURRENT("views.current", NoData.class, Route.SIGNAL);

  /** Who makes the events of a type, and so who sees them. */
  @Internal
  public enum Route {
    /** From the source, about a table: in both of its topics, and shown to alert rules. */
    TABLE,
    /** From the source, about files, manifests and inventories: in the {@code files} topic. */
    FILE,
    /** From the source, about itself. */
    STATUS,
    /** From the source to the job's operators, and to no topic. */
    SIGNAL,
    /** Derived, about a version: in both of the source's topics, and not shown to alert rules. */
    AUTHOR,
    INSPECTION,
    ALERT,
    MAINTENANCE,
    READINESS,
    /** From the source, for a command: in both of its topics, and not shown to alert rules. */
    REPLY,
    /** About views: in both of the source's topics, and shown to alert rules. */
    VIEW
  }

  static final String PREFIX = "bergwatch.";
  private static final Map<String, EventType> BY_NAME =
      Stream.of(values()).collect(Collectors.toUnmodifiableMap(EventType::wireName, type -> type));

  private final String shortName;
  private final Class<? extends EventData> dataClass;
  private final Route route;

  EventType(String shortName, Class<? extends EventData> dataClass, Route route) {
    this.shortName = shortName;
    this.dataClass = dataClass;
    this.route = route;
  }

  /** Finds a type by its name, with or without the prefix. */
  public static Optional<EventType> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name.startsWith(PREFIX) ? name : PREFIX + name));
  }

  /** A type's name without the prefix, whether or not this release knows the type. */
  @Internal
  public static String shortNameOf(String name) {
    return name.startsWith(PREFIX) ? name.substring(PREFIX.length()) : name;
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

  public Route route() {
    return route;
  }

  /** True for what the source emits, false for what a feed derives from it. */
  public boolean fromSource() {
    return switch (route) {
      case TABLE, FILE, STATUS, SIGNAL, REPLY, VIEW -> true;
      case AUTHOR, INSPECTION, ALERT, MAINTENANCE, READINESS -> false;
    };
  }

  /** True for the high-volume events that the {@code changes} feed leaves out. */
  public boolean fileLevel() {
    return route == Route.FILE || route == Route.INSPECTION;
  }

  /** True for what a user's alert rule can match. */
  @Internal
  public boolean shownToRules() {
    return route == Route.TABLE || route == Route.VIEW;
  }

  /** True for signals between operators, which never reach a topic. */
  public boolean internal() {
    return route == Route.SIGNAL;
  }
}
