package dev.bergwatch.cli.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** Flink's REST API, for a cluster that runs one job. */
public record FlinkApi(URI address) {

  public String text(String path) {
    try (InputStream body = address.resolve(path).toURL().openStream()) {
      return new String(body.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A resource of the job, such as {@code /checkpoints}. */
  public JsonNode job(String path) {
    String id = EventJson.tree(text("/jobs")).at("/jobs/0/id").asText();
    return EventJson.tree(text("/jobs/" + id + path));
  }

  /** How many checkpoints have completed; none while the job is still being set up. */
  public long checkpoints() {
    boolean running = EventJson.tree(text("/jobs")).at("/jobs/0/status").asText().equals("RUNNING");
    return running ? job("/checkpoints").at("/counts/completed").asLong() : 0;
  }
}
