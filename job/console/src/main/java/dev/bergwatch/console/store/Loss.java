package dev.bergwatch.console.store;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.Fingerprint;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Records that Kafka no longer had when the console came to read them.
 *
 * @param lateStart true if it had stored nothing of those topics before
 */
public record Loss(Set<Topic> topics, boolean lateStart) {
  /**
   * The {@code console.gap} event that stands for it among the changes.
   *
   * @param sinceMs the time of the newest events that were stored; null if none was
   */
  Received asEvent(@Nullable Long sinceMs, long nowMs) {
    List<String> labels = topics.stream().sorted().map(Topic::label).toList();
    String detail =
        (lateStart
                ? "The console started after Kafka had deleted the first records of %s."
                : "The console fell behind, and Kafka deleted records of %s before it read them.")
            .formatted(String.join(", ", labels));
    ObjectNode event = JsonNodeFactory.instance.objectNode();
    event
        .put("specversion", "1.0")
        .put("id", Fingerprint.of(UUID.randomUUID()).toString())
        .put("source", "/bergwatch/bergwatch")
        .put("type", "bergwatch." + Kind.CONSOLE_GAP)
        .put("subject", "console")
        .put("time", EventJson.time(nowMs))
        .putObject("data")
        .put("reason", lateStart ? "started_late" : "fell_behind")
        .put("since", sinceMs == null ? null : EventJson.time(sinceMs))
        .put(
            "detail",
            "%s Events from %s until %s may be missing."
                .formatted(
                    detail,
                    sinceMs == null ? "the beginning" : Text.time(sinceMs),
                    Text.time(nowMs)))
        .set("topics", EventJson.mapper().valueToTree(labels));
    return new Received(Topic.CHANGES, "", event.toString(), nowMs);
  }
}
