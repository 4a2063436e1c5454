package dev.bergwatch.model.event;

import dev.bergwatch.model.Internal;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;

/**
 * An event as it travels: encoded once, with just enough beside the JSON to route it.
 *
 * @param tableId stable across renames; what state is keyed by
 * @param key {@code catalog.namespace.table}, the Kafka key
 * @param json the whole CloudEvent in UTF-8, without a line end; never modified
 */
@SuppressWarnings("ArrayRecordComponent") // A copy or a wrapper per file would double the garbage.
@Internal
public record Event(String tableId, String key, EventType type, String id, byte[] json)
    implements Serializable {

  /** Parses the JSON into its typed form. */
  public ChangeEvent decode() {
    return ChangeEvent.parse(json);
  }

  @Override
  public String toString() {
    return new String(json, StandardCharsets.UTF_8);
  }
}
