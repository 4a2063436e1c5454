package dev.bergwatch.model.event;

import dev.bergwatch.model.Internal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * What a run of events has in common, and the one place where their envelope is written.
 *
 * @param subject the table's name within its catalog
 * @param occasion what happened, such as a step from one version to the next; with the table's id,
 *     the type and a discriminator it makes an event's id
 */
@Internal
public record EventScope(
    String tableId,
    String catalog,
    String subject,
    @Nullable String tableUuid,
    @Nullable String metadataFile,
    long timeMs,
    String occasion) {

  private static final String SOURCE_PREFIX = "/bergwatch/";

  /** The scope of events that another event gives rise to. */
  public static EventScope causedBy(String tableId, ChangeEvent cause) {
    return new EventScope(
        tableId,
        cause.catalog(),
        cause.subject(),
        cause.tableUuid(),
        cause.metadataFile(),
        cause.time().toEpochMilli(),
        cause.id());
  }

  /** The scope of events about the job itself. */
  public static EventScope ofJob(String subject, long timeMs, String occasion) {
    return new EventScope(subject, "bergwatch", subject, null, null, timeMs, occasion);
  }

  /** The same table and version, on another occasion. */
  public EventScope at(long otherTimeMs, String otherOccasion) {
    return new EventScope(
        tableId, catalog, subject, tableUuid, metadataFile, otherTimeMs, otherOccasion);
  }

  /** {@code catalog.namespace.table}. */
  public String key() {
    return catalog + "." + subject;
  }

  /** Encodes one event. The discriminator tells it from others of its type in this scope. */
  public Event event(EventType type, EventData data, @Nullable Object... discriminator) {
    return template(type).event(id(type, discriminator), data);
  }

  public Fingerprint id(EventType type, @Nullable Object... discriminator) {
    return Fingerprint.of(tableId, occasion, type.shortName(), Fingerprint.of(discriminator));
  }

  /** The envelope for many events of one type, encoded once. */
  public EventTemplate template(EventType type) {
    String between =
        "\",\"source\":%s,\"type\":\"%s\",\"subject\":%s,\"time\":\"%s\",\"data\":{\"table_uuid\":%s,\"metadata_file\":%s"
            .formatted(
                quoted(SOURCE_PREFIX + URLEncoder.encode(catalog, StandardCharsets.UTF_8)),
                type.wireName(),
                quoted(subject),
                EventJson.time(timeMs),
                quoted(tableUuid),
                quoted(metadataFile));
    return new EventTemplate(tableId, key(), type, between.getBytes(StandardCharsets.UTF_8));
  }

  static String catalogOf(String source) {
    return URLDecoder.decode(source.substring(source.lastIndexOf('/') + 1), StandardCharsets.UTF_8);
  }

  private static String quoted(@Nullable String text) {
    return text == null ? "null" : new String(EventJson.bytes(text), StandardCharsets.UTF_8);
  }
}
