package dev.bergwatch.model.event;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The typed form of an event.
 *
 * @param catalog the last part of the envelope's {@code source}
 * @param subject the table's name within its catalog
 * @param data of the class that {@link EventType} lists for {@code type}
 */
public record ChangeEvent(
    String id,
    EventType type,
    String catalog,
    String subject,
    Instant time,
    @Nullable String tableUuid,
    @Nullable String metadataFile,
    EventData data) {

  /**
   * Parses one event, as found in a Kafka record or on a line of output.
   *
   * @throws IllegalArgumentException if it is not an event that this release knows
   */
  public static ChangeEvent parse(byte[] json) {
    try {
      JsonNode root = EventJson.mapper().readTree(json);
      String name = root.path("type").asText();
      EventType type =
          EventType.named(name)
              .orElseThrow(() -> new IllegalArgumentException("Unknown event type: " + name));
      JsonNode data = root.required("data");
      return new ChangeEvent(
          root.required("id").asText(),
          type,
          EventScope.catalogOf(root.required("source").asText()),
          root.required("subject").asText(),
          Instant.parse(root.required("time").asText()),
          data.path("table_uuid").textValue(),
          data.path("metadata_file").textValue(),
          EventJson.mapper().treeToValue(data, type.dataClass()));
    } catch (IOException | DateTimeException e) {
      throw new IllegalArgumentException("Not a bergwatch event: " + e.getMessage(), e);
    }
  }

  /** The event as JSON again, without any field that this release does not know. */
  public byte[] toJson() {
    EventScope scope =
        new EventScope("", catalog, subject, tableUuid, metadataFile, time.toEpochMilli(), "");
    return scope.template(type).event(Fingerprint.parse(id), data).json();
  }

  /** The data, as the class that this event's type is known to carry. */
  public <T extends EventData> T data(Class<T> expected) {
    return expected.cast(data);
  }

  /** {@code catalog.namespace.table}. */
  public String table() {
    return catalog + "." + subject;
  }
}
