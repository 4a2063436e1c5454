package dev.bergwatch.console.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.model.event.Fingerprint;

/**
 * A number that the events of one table version share, also when they are sent again. It comes
 * before the id in the index that keeps events unique, so a commit writes to one page of that index
 * and not to one for each event. It also finds the events that an attribution is about.
 */
public final class VersionKey {
  /** Of the events that no commit made. */
  public static final long NONE = 0;

  private VersionKey() {}

  /** Of the version that an event names. It is stored, so it must never change. */
  public static long of(JsonNode event) {
    JsonNode data = event.path("data");
    // Only the file's name, since catalogs and logs spell one folder in several ways.
    return Fingerprint.of(
            data.path("table_uuid").asText(event.path("subject").asText()),
            Locations.fileName(data.path("metadata_file").asText()))
        .high();
  }
}
