package dev.bergwatch.analysis.text;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.MaintenanceGain;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * An event's data in a few words. Unlike {@code ChangeWords} it reads the JSON loosely, so an event
 * of a later release still gets its line.
 */
public record EventSummary(JsonNode data) {

  public static String of(String type, JsonNode data) {
    return EventType.named(type)
        .map(new EventSummary(data)::describe)
        .orElse(data.isMissingNode() ? "" : data.toString());
  }

  private String describe(EventType type) {
    return switch (type) {
      case TABLE_DISCOVERED, TABLE_CREATED, TABLE_DESCRIBED ->
          "format v%s, %s"
              .formatted(
                  text("format_version"), Text.count(data.at("/schema/fields").size(), "column"));
      case VIEW_DISCOVERED, VIEW_CREATED, VIEW_DESCRIBED ->
          "version %s, %s".formatted(text("version_id"), inputs());
      case VIEW_CHANGED -> viewChange();
      case TABLE_RENAMED, VIEW_RENAMED -> "was " + text("old_name");
      case GAP_DETECTED -> text("reason") + ": " + text("detail");
      case TABLE_CHANGED -> text("field") + ": " + text("old") + " -> " + text("new");
      case PROPERTY_CHANGED ->
          text("key") + ": " + excerpt("old", "new") + " -> " + excerpt("new", "old");
      case SCHEMA_CHANGED ->
          (data.path("breaking").asBoolean() ? "breaking: " : "")
              + each(data.path("changes"), EventSummary::fieldChange);
      case PARTITION_SPEC_CHANGED, SORT_ORDER_CHANGED -> fields("old") + " -> " + fields("new");
      case SNAPSHOT_ADDED, SNAPSHOT_PUBLISHED -> snapshot();
      case MANIFEST_ADDED -> manifest();
      case FILE_ADDED, FILE_REMOVED, FILE_EXISTING ->
          "%s%s, %s, %s"
              .formatted(
                  partition(),
                  fileName("path"),
                  count("record_count", "record"),
                  size("size_bytes"));
      case SNAPSHOT_COMPLETED ->
          "%s added, %s removed%s"
              .formatted(count("files_added", "file"), text("files_removed"), incomplete());
      case PARTITION_PUBLISHED -> partition() + totals();
      case REF_CHANGED ->
          "%s %s: %s -> %s"
              .formatted(
                  text("name"), words("change"), text("old_snapshot_id"), text("new_snapshot_id"));
      case INVENTORY_STARTED -> "at snapshot " + text("snapshot_id");
      case INVENTORY_COMPLETED -> count("files", "file") + incomplete();
      case SNAPSHOT_REMOVED -> Text.count(data.path("snapshot_ids").size(), "snapshot");
      case STATISTICS_CHANGED ->
          "%s added, %s removed"
              .formatted(
                  Text.count(data.path("added").size(), "file"), data.path("removed").size());
      case VERSION_COMPLETED ->
          fileName("metadata_file") + (data.path("coalesced").asBoolean() ? " (coalesced)" : "");
      case VERSION_ATTRIBUTED ->
          "by %s (%s): %s".formatted(text("actor"), words("evidence"), fileName("metadata_file"));
      case TABLE_FAILED, VIEW_FAILED, FAILURE_DESCRIBED -> text("cause");
      case HEARTBEAT ->
          "%s, %s failing, %s behind"
              .formatted(
                  count("tables_watched", "table"), text("tables_failing"), text("tables_behind"));
      case ALERT_RAISED, ALERT_RESOLVED, ALERT_DESCRIBED -> alert();
      case SILENCES_CHANGED -> Text.count(data.path("silences").size(), "silence") + " in force";
      case COMMAND_COMPLETED ->
          "%s by %s %s: %s"
              .formatted(words("command"), text("requested_by"), text("status"), text("detail"));
      case MAINTENANCE_REQUESTED, MAINTENANCE_DESCRIBED -> request();
      case MAINTENANCE_RESOLVED -> resolution();
      case PARTITION_READY ->
          "%s%s, by %s%s".formatted(partition(), count("rows", "row"), text("by"), incomplete());
      case PARTITION_LATE -> partition() + "+" + count("rows", "row");
      case FILE_INSPECTED -> fileName("path");
      case TABLE_DROPPED,
          TABLE_RECOVERED,
          VIEW_DROPPED,
          VIEW_RECOVERED,
          VIEW_RESOLVED,
          VIEWS_CURRENT,
          TABLE_CURRENT,
          TABLE_HISTORY,
          TABLE_RELEASED,
          READER_STATUS,
          COMMAND_TAKEN,
          AUTHOR_CLAIMED ->
          "";
    };
  }

  private String inputs() {
    String names = each(data.path("inputs"), JsonNode::asText);
    return "reads "
        + (names.isEmpty() ? "nothing" : names)
        + (data.path("inputs_complete").asBoolean(true) ? "" : " (incomplete)");
  }

  private String viewChange() {
    List<String> parts = new ArrayList<>();
    if (data.path("definition_changed").asBoolean()) {
      parts.add("version %s, %s".formatted(text("version_id"), inputs()));
    } else if (!text("version_id").equals(text("old_version_id"))) {
      parts.add("version %s, defined as before".formatted(text("version_id")));
    }
    parts.add(each(data.path("schema_changes"), EventSummary::fieldChange));
    parts.add(
        each(
            data.path("property_changes"),
            change -> of(EventType.PROPERTY_CHANGED.shortName(), change)));
    parts.add(data.has("old_location") ? "moved to " + text("location") : "");
    parts.removeIf(String::isEmpty);
    return parts.isEmpty() ? inputs() : String.join("; ", parts);
  }

  private String alert() {
    // Before the message, which may be cut.
    String by = data.hasNonNull("actor") ? ", by " + text("actor") : "";
    String grade = text("severity") + (data.path("silenced").asBoolean() ? ", silenced" : "");
    return "[%s] %s%s: %s".formatted(grade, text("rule"), by, text("message"))
        + (data.path("count").asLong() > 1 ? " (" + count("count", "time") + ")" : "");
  }

  private String snapshot() {
    StringBuilder line =
        new StringBuilder(data.path("operation").asText("snapshot") + " " + text("snapshot_id"));
    JsonNode summary = data.path("summary");
    if (summary.has("added-records")) {
      line.append(", +").append(Text.count(summary.path("added-records").asLong(), "record"));
    }
    if (summary.has("deleted-records")) {
      line.append(", -").append(Text.count(summary.path("deleted-records").asLong(), "record"));
    }
    String branches = each(data.path("branches"), JsonNode::asText);
    if (!branches.equals("main")) {
      line.append(branches.isEmpty() ? ", staged" : ", on " + branches);
    }
    if (data.path("writer").hasNonNull("engine")) {
      line.append(", by ").append(data.at("/writer/engine").asText());
    }
    return line.toString();
  }

  private String totals() {
    List<String> parts = new ArrayList<>();
    for (String kind : List.of("data", "delete")) {
      for (String verb : List.of("added", "removed")) {
        if (data.path(kind + "_files_" + verb).asLong() > 0) {
          String files = count(kind + "_files_" + verb, kind + " file");
          String sign = verb.equals("added") ? "+" : "-";
          parts.add(sign + files + " (" + size(kind + "_bytes_" + verb) + ")");
        }
      }
    }
    return String.join(", ", parts);
  }

  private String request() {
    return partition()
        + text("action")
        + (data.hasNonNull("files") ? ", " + count("files", "file") : "");
  }

  private String manifest() {
    return "%s: %s added, %s existing, %s deleted"
        .formatted(
            fileName("path"), text("added_files"), text("existing_files"), text("deleted_files"));
  }

  private String resolution() {
    return partition()
        + (data.has("action") ? text("action") + ": " : "")
        + words("reason")
        + gain();
  }

  private String gain() {
    try {
      MaintenanceGain gain =
          EventJson.mapper().treeToValue(data.get("gain"), MaintenanceGain.class);
      return gain == null ? "" : ", " + MaintenanceWords.gain(text("action"), gain);
    } catch (JsonProcessingException ofALaterRelease) {
      return "";
    }
  }

  private String partition() {
    String values =
        data.path("partition").properties().stream()
            .map(field -> field.getKey() + "=" + field.getValue().asText())
            .collect(Collectors.joining("/"));
    return values.isEmpty() ? "" : values + ": ";
  }

  private String fields(String name) {
    JsonNode fields = data.path(name).isArray() ? data.path(name) : data.path(name).path("fields");
    return "[" + each(fields, EventSummary::field) + "]";
  }

  private static String field(JsonNode field) {
    return field.has("name")
        ? field.path("name").asText()
        : "field " + field.path("source-id").asText() + " " + field.path("direction").asText();
  }

  private static String fieldChange(JsonNode change) {
    EventSummary field = new EventSummary(change);
    return switch (field.text("change")) {
      case "renamed" -> "renamed " + field.text("old") + " to " + field.text("new");
      case "retyped" ->
          "retyped %s from %s to %s"
              .formatted(field.text("path"), field.text("old"), field.text("new"));
      default -> field.words("change") + " " + field.text("path");
    };
  }

  private static String each(JsonNode array, Function<JsonNode, String> describe) {
    return array.valueStream().map(describe).collect(Collectors.joining(", "));
  }

  private String incomplete() {
    return data.path("complete").asBoolean(true) ? "" : " (incomplete)";
  }

  private String text(String field) {
    return data.path(field).asText("(none)");
  }

  private Excerpt excerpt(String field, String other) {
    return Excerpt.of(text(field), text(other), ChangeWords.MAX_VALUE_CHARACTERS);
  }

  private String words(String field) {
    return text(field).replace('_', ' ');
  }

  private String fileName(String field) {
    return Locations.fileName(text(field));
  }

  private String count(String field, String noun) {
    return Text.count(data.path(field).asLong(), noun);
  }

  private String size(String field) {
    return Text.size(data.path(field).asLong());
  }
}
