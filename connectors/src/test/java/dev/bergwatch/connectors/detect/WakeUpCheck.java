package dev.bergwatch.connectors.detect;

import static dev.bergwatch.connectors.catalog.CatalogCheck.expect;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.catalog.CatalogCheck;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventJson;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Runs {@code ./bergwatch} on a table that it polls and lists once an hour, so that only a wake-up
 * can bring a change and its author in time; see {@code .ci/checks}.
 */
public final class WakeUpCheck {
  private static final int PATIENCE_SECONDS = 120;

  private static final String SETTINGS =
      """
      checkpoint-interval: 1s
      alerts: {author-wait: 30s}
      watch:
        start: earliest
        include: [lake.quiet.*]
        discovery-interval: 1h
        overrides: [{tables: lake.quiet.orders, poll-interval: 1h}]
      """;

  private final BufferedReader job;
  private final TestTable orders;
  private final List<JsonNode> printed = new ArrayList<>();

  private WakeUpCheck(BufferedReader job, TestTable orders) {
    this.job = job;
    this.orders = orders;
  }

  /**
   * Takes an empty folder, the expected actor and evidence, and what {@link CatalogCheck#lakeOf}
   * does. Standard input has more of the job's configuration, and continues {@code watch}.
   */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    try (Lake lake = CatalogCheck.lakeOf(List.of(arguments).subList(3, arguments.length))) {
      TestTable orders = lake.create("quiet.orders");
      Path config =
          Files.writeString(
              folder.resolve("bergwatch.yaml"),
              "%sstate-dir: %s\n%s%s"
                  .formatted(
                      lake.yaml(),
                      folder.resolve("state"),
                      SETTINGS,
                      new String(System.in.readAllBytes(), UTF_8)));
      Process job =
          new ProcessBuilder("./bergwatch", "run", "--config", config.toString())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS)
          .execute(job.toHandle()::destroyForcibly);
      try {
        new WakeUpCheck(job.inputReader(UTF_8), orders).play(arguments[1], arguments[2]);
      } finally {
        job.toHandle().destroy();
        job.onExit().join();
      }
    }
  }

  private void play(String actor, String evidence) throws IOException {
    awaitOfHead("version.completed");
    // A first sweep names no authors. Once this commit is reported, that sweep is over.
    orders.set("a", "1");
    awaitOfHead("version.completed");

    // Not gc.enabled, which Nessie's client has already switched off.
    String key = "history.expire.max-snapshot-age-ms";
    orders.set(key, "1000");
    expect("the change", awaitOfHead("property.changed").path("key").asText(), key);
    JsonNode author = awaitOfHead("version.attributed");
    expect("the actor", author.path("actor").asText(), actor);
    expect("the evidence", author.path("evidence").asText(), evidence);
    JsonNode alert = awaitOfHead("alert.raised");
    expect("the alert", alert.path("rule").asText(), "sensitive-property");
    expect("its actor", alert.path("actor").asText(), actor);
  }

  /** The data of an event that names the table's present metadata file. Feeds come in any order. */
  private JsonNode awaitOfHead(String type) throws IOException {
    String file = orders.metadataFile();
    for (int i = 0; ; i++) {
      if (i == printed.size()) {
        String line = job.readLine();
        if (line == null) {
          throw new AssertionError("No %s for %s among %s".formatted(type, file, printed));
        }
        printed.add(EventJson.tree(line));
      }
      JsonNode event = printed.get(i);
      if (event.path("type").asText().equals("bergwatch." + type)
          && event.at("/data/metadata_file").asText().equals(file)) {
        return event.get("data");
      }
    }
  }
}
