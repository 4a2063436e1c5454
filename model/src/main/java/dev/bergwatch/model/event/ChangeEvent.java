package dev.bergwatch.model.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import dev.bergwatch.model.Internal;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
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
      return of(
          root,
          EventType.named(name)
              .orElseThrow(() -> new IllegalArgumentException("Unknown event type: " + name)));
    } catch (IOException | DateTimeException e) {
      throw notAnEvent(e);
    }
  }

  /**
   * As {@link #parse}, for a consumer that must outlive an upgrade of the job.
   *
   * @return empty if the event has a type or an enum value that this release does not know
   * @throws IllegalArgumentException if it is not a bergwatch event at all
   */
  public static Optional<ChangeEvent> tryParse(byte[] json) {
    try {
      JsonNode root = EventJson.mapper().readTree(json);
      String name = root.path("type").asText();
      Optional<EventType> type = EventType.named(name);
      if (type.isEmpty() && !name.startsWith(EventType.PREFIX)) {
        throw new IllegalArgumentException("Not a bergwatch event: its type is '" + name + "'");
      }
      return type.isEmpty() ? Optional.empty() : Optional.of(of(root, type.get()));
    } catch (IOException | DateTimeException e) {
      if (e instanceof InvalidFormatException value && value.getTargetType().isEnum()) {
        return Optional.empty();
      }
      throw notAnEvent(e);
    }
  }

  private static ChangeEvent of(JsonNode root, EventType type) throws IOException {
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
  }

  private static IllegalArgumentException notAnEvent(Exception cause) {
    return new IllegalArgumentException("Not a bergwatch event: " + cause.getMessage(), cause);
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

  /** The full name before a rename; null for any other event. */
  @Internal
  public @Nullable String renamedFrom() {
    if (data instanceof ViewRenamed renamed) {
      return catalog + "." + renamed.oldName();
    }
    return data instanceof TableRenamed renamed ? catalog + "." + renamed.oldName() : null;
  }

  /** {@code catalog.namespace.table}. */
  public String table() {
    return catalog + "." + subject;
  }
}
