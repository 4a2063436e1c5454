package dev.bergwatch.cli.demo;

import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.connectors.http.Poster;
import dev.bergwatch.model.event.EventJson;
import java.time.Duration;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;

/** A writer's own hook: it tells the job of a commit, and who made it, in the plain format. */
final class CommitHook {
  static final String NAME = "hook";

  private final int port = FreePorts.find(1).get(0);
  private final Poster poster =
      new Poster(
          new Endpoint(
              NAME,
              "http://127.0.0.1:%s/v1/notifications/%s".formatted(port, NAME),
              Map.of(),
              Duration.ofSeconds(2),
              1));

  int port() {
    return port;
  }

  /** The answer does not matter: without the message, a poll finds the commit. */
  void committed(TableIdentifier table, String metadataFile, String actor) {
    try {
      poster.post(
          EventJson.bytes(
              Map.of("table", table.toString(), "metadata_file", metadataFile, "actor", actor)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
