package dev.bergwatch.connectors.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings the remaining fields into shape: location, time, the two logs and the statistics. */
final class MetadataRepair {
  private static final String UPDATED = "last-updated-ms";
  private static final String TIME = "timestamp-ms";

  private MetadataRepair() {}

  static void apply(ObjectNode root, @Nullable String file) {
    if (root.path("location").asText().isEmpty() && file != null) {
      root.put("location", file.replaceFirst("(/metadata)?/[^/]*$", ""));
    }
    if (!root.has(UPDATED)) {
      root.put(
          UPDATED,
          Stream.of("snapshots", "snapshot-log", "metadata-log")
              .flatMapToLong(list -> Members.numbers(root.path(list), TIME))
              .max()
              .orElse(0));
    }
    // No event has these two.
    root.put("next-row-id", 0);
    root.remove("encryption-keys");

    ArrayNode versions = root.withArrayProperty("metadata-log");
    versions.removeIf(entry -> !entry.path("metadata-file").isTextual());
    ArrayNode heads = root.withArrayProperty("snapshot-log");
    heads.removeIf(entry -> !entry.path("snapshot-id").isIntegralNumber());
    for (ArrayNode log : List.of(versions, heads)) {
      clampTimes(log, root.path(UPDATED).asLong());
    }
    for (String list : List.of("statistics", "partition-statistics")) {
      repairStatistics(root.withArrayProperty(list));
    }
  }

  /** Iceberg rejects a log whose clock runs back by a minute. Order comes from position alone. */
  private static void clampTimes(JsonNode log, long lastUpdatedMs) {
    long latest = lastUpdatedMs;
    for (int i = log.size() - 1; i >= 0; i--) {
      if (log.get(i) instanceof ObjectNode entry) {
        latest = Math.min(latest, entry.path(TIME).asLong(latest));
        entry.put(TIME, latest);
      }
    }
  }

  /** Events name a statistics file, its snapshot and its size, and nothing that is in it. */
  private static void repairStatistics(ArrayNode files) {
    files.removeIf(file -> !file.has("statistics-path") || !file.has("snapshot-id"));
    for (ObjectNode file : Members.of(files)) {
      file.putIfAbsent("file-size-in-bytes", file.numberNode(0));
      file.put("file-footer-size-in-bytes", 0).putArray("blob-metadata");
    }
  }
}
