package dev.bergwatch.connectors.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.SnapshotRef;

/**
 * Mends what other writers produce and Iceberg's Java parser refuses. It changes no fact we report.
 */
final class MetadataRepair {
  private MetadataRepair() {}

  static void apply(ObjectNode root) {
    root.removeIf(JsonNode::isNull);
    valuesToText(root.path("properties"));
    for (JsonNode snapshot : root.path("snapshots")) {
      if (snapshot instanceof ObjectNode fields) {
        fields.removeIf(JsonNode::isNull);
        valuesToText(fields.path("summary"));
      }
    }
    if (!root.has("next-row-id")) {
      root.put("next-row-id", 0);
    }
    for (String list : List.of("partition-specs", "sort-orders")) {
      root.path(list).forEach(spec -> spec.path("fields").forEach(MetadataRepair::singleSource));
    }
    addMain(root);
    if (root.get("metadata-log") instanceof ArrayNode log) {
      log.removeIf(entry -> !entry.path("metadata-file").isTextual());
    }
    // Iceberg rejects a log whose clock runs back by a minute. Order comes from position alone.
    for (String log : List.of("metadata-log", "snapshot-log")) {
      clampTimes(root.path(log), root.path("last-updated-ms").asLong());
    }
  }

  private static void valuesToText(JsonNode map) {
    if (map instanceof ObjectNode fields) {
      fields.removeIf(JsonNode::isNull);
      for (Map.Entry<String, JsonNode> field : fields.properties()) {
        if (field.getValue().isValueNode()) {
          field.setValue(TextNode.valueOf(field.getValue().asText()));
        }
      }
    }
  }

  private static void singleSource(JsonNode field) {
    if (field instanceof ObjectNode object
        && !object.has("source-id")
        && object.path("source-ids").has(0)) {
      object.set("source-id", object.get("source-ids").get(0));
    }
  }

  private static void addMain(ObjectNode root) {
    long current = root.path("current-snapshot-id").asLong(-1);
    if (current != -1
        && root.get("refs") instanceof ObjectNode refs
        && !refs.has(SnapshotRef.MAIN_BRANCH)) {
      refs.putObject(SnapshotRef.MAIN_BRANCH).put("snapshot-id", current).put("type", "branch");
    }
  }

  private static void clampTimes(JsonNode log, long lastUpdatedMs) {
    long latest = lastUpdatedMs;
    for (int i = log.size() - 1; i >= 0; i--) {
      if (log.get(i) instanceof ObjectNode entry) {
        latest = Math.min(latest, entry.path("timestamp-ms").asLong());
        entry.put("timestamp-ms", latest);
      }
    }
  }
}
