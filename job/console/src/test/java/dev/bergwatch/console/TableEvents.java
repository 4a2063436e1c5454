package dev.bergwatch.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.Heartbeat;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceGain;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceResolution;
import dev.bergwatch.model.event.MaintenanceStatement;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.TableDropped;
import dev.bergwatch.model.event.TableRenamed;
import dev.bergwatch.model.event.VersionAttributed;
import dev.bergwatch.model.event.ViewChanged;
import dev.bergwatch.model.event.ViewInfo;
import dev.bergwatch.model.event.ViewRenamed;
import dev.bergwatch.model.event.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.SchemaParser;

/**
 * Makes the events of one table that a replay cannot give. Each is held to its published schema.
 */
public final class TableEvents {
  private static final JsonNode SCHEMA = EventJson.tree(SchemaParser.toJson(TestTable.SCHEMA));

  private final String uuid;
  private final String tableId;
  private String subject;
  private long timeMs = TestConsole.START.minus(Duration.ofHours(1)).toEpochMilli();
  private int version;

  public TableEvents(String subject) {
    this(subject, UUID.nameUUIDFromBytes(subject.getBytes(UTF_8)).toString());
  }

  public TableEvents(String subject, String uuid) {
    this.subject = subject;
    this.uuid = uuid;
    this.tableId = subject + uuid;
  }

  /** The next version is written this long after the last. */
  public TableEvents after(Duration time) {
    timeMs += time.toMillis();
    version++;
    return this;
  }

  public Event event(EventType type, EventData data) {
    String file = "s3://lake/t/metadata/v" + version + ".metadata.json";
    return EventSchemas.check(
        new EventScope(tableId, "lake", subject, uuid, file, timeMs, file).event(type, data, data));
  }

  public Event created() {
    return baseline(EventType.TABLE_CREATED, Map.of());
  }

  public Event baseline(EventType type, Map<String, String> properties) {
    return event(
        type,
        new TableBaseline(
            2,
            "s3://lake/t",
            properties,
            SCHEMA,
            EventJson.tree("{\"spec-id\":0,\"fields\":[]}"),
            EventJson.tree("{\"order-id\":0,\"fields\":[]}"),
            Map.of(),
            null,
            null,
            null,
            null,
            null,
            null));
  }

  public Event set(String key, String value) {
    return after(Duration.ofSeconds(1))
        .event(
            EventType.PROPERTY_CHANGED,
            new PropertyChange(key, PropertyChange.Kind.ADDED, null, value, false));
  }

  public Event published(long bytes) {
    after(Duration.ofSeconds(1));
    Map<String, String> summary =
        Map.of("total-files-size", "" + bytes, "total-data-files", "" + version);
    return event(
        EventType.SNAPSHOT_PUBLISHED,
        new SnapshotInfo(
            "" + version,
            null,
            version,
            EventJson.time(timeMs),
            "append",
            summary,
            List.of("main"),
            Writer.of(Map.of()),
            true,
            null,
            null,
            null,
            null));
  }

  public Event by(String actor) {
    return event(
        EventType.VERSION_ATTRIBUTED,
        new VersionAttributed(actor, VersionAttributed.Evidence.HOOK));
  }

  public Event gap() {
    return after(Duration.ofSeconds(1))
        .event(EventType.GAP_DETECTED, Gap.of(Gap.Reason.METADATA_MISSING, "Two are gone"));
  }

  public Event renamed(String to) {
    String from = subject;
    subject = to;
    return after(Duration.ofSeconds(1))
        .event(EventType.TABLE_RENAMED, new TableRenamed(from, true, null, null, null));
  }

  public Event dropped() {
    return after(Duration.ofSeconds(1)).event(EventType.TABLE_DROPPED, new TableDropped(null));
  }

  public static ViewInfo view(String sql, String... inputs) {
    return new ViewInfo(
        1,
        sql,
        false,
        "spark",
        Map.of(),
        "lake",
        List.of("db"),
        SCHEMA,
        "s3://lake/v",
        Map.of("owner", "bi"),
        Writer.of(Map.of()),
        List.of(inputs),
        true,
        List.of(),
        List.of());
  }

  public Event replaced(ViewInfo view, PropertyChange... properties) {
    return after(Duration.ofSeconds(1))
        .event(
            EventType.VIEW_CHANGED,
            new ViewChanged(
                view, 0, "SELECT 0", true, List.of(), List.of(properties), null, false, false));
  }

  public Event renamed(String to, ViewInfo view) {
    String from = subject;
    subject = to;
    return after(Duration.ofSeconds(1))
        .event(EventType.VIEW_RENAMED, new ViewRenamed(view, from, true));
  }

  public Alert alert(String rule, String severity, boolean standing) {
    String id = Fingerprint.of(tableId, rule).toString();
    return new Alert(
        rule,
        severity,
        rule + " says so",
        id,
        null,
        standing,
        null,
        null,
        null,
        null,
        1,
        false,
        null,
        null,
        null);
  }

  public Event raised(String rule, String severity, boolean standing) {
    return event(EventType.ALERT_RAISED, alert(rule, severity, standing));
  }

  public Event request(EventType type, double priority) {
    return event(
        type,
        new MaintenanceRequest(
            requestId(),
            1,
            MaintenanceAction.REWRITE_DATA_FILES,
            "1",
            0,
            Map.of(),
            List.of(MaintenanceRequest.Reason.SMALL_FILES),
            40,
            4000,
            1,
            priority,
            "CALL lake.system.rewrite_data_files(table => '" + subject + "')",
            Map.of(
                "trino",
                    new MaintenanceStatement(
                        "SET SESSION x", "ALTER TABLE <" + subject + ">", "Mind.", null),
                "athena", new MaintenanceStatement(null, null, null, "It cannot."))));
  }

  public Event cured() {
    return cured(MaintenanceAction.REWRITE_DATA_FILES, null);
  }

  public Event cured(MaintenanceAction action, MaintenanceGain gain) {
    return event(
        EventType.MAINTENANCE_RESOLVED,
        new MaintenanceResolution(
            requestId(), 1, action, "2", 0, Map.of(), MaintenanceResolution.Reason.CURED, gain));
  }

  public static Event heartbeat(Instant time, int tables) {
    return EventScope.ofJob("heartbeat", time.toEpochMilli(), time.toString())
        .event(
            EventType.HEARTBEAT,
            new Heartbeat(0, 1, 30_000, tables, 0, 0, List.of(), List.of(), List.of()));
  }

  private String requestId() {
    return Fingerprint.of(tableId).toString();
  }
}
