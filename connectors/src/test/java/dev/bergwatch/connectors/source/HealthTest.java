package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.notification.NotificationSettings;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.Ports;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.policy.Masking;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code /health} says of the real enumerator and readers. */
class HealthTest {
  private final FaultyCatalog catalog = new FaultyCatalog();
  private final DrivenSource source = new DrivenSource(catalog);
  private final HttpClient http = HttpClient.newHttpClient();
  private final int port = Ports.free();

  @BeforeEach
  void start() {
    catalog.createTable(TableIdentifier.of("db", "orders"), TestTable.SCHEMA);
    catalog.createTable(TableIdentifier.of("db", "people"), TestTable.SCHEMA);
    source.notifications =
        new NotificationSettings(
            new NotificationSettings.Listener("127.0.0.1", port, "hush"),
            List.of(),
            null,
            Masking.DEFAULT);
    source.start();
  }

  @AfterEach
  void close() {
    source.close();
  }

  @Test
  void itIsWellFromTheFirstCheckpointUntilOneIsOverdue() {
    source.step(1000);
    assertThat(get("/health")).startsWith("503").contains("No checkpoint has completed yet");

    source.untilCaughtUp();
    assertThat(get("/health")).isEqualTo("200 {\"status\":\"ok\"}\n");

    source.skip(Duration.ofSeconds(31));
    assertThat(get("/health")).startsWith("503").contains("No checkpoint has completed for 31 s");

    // The readers' word that they have gone on after it is still on its way.
    source.checkpoint();
    assertThat(get("/health")).startsWith("503").contains("A reader has not polled for 31 s");

    source.step(1000);
    assertThat(get("/health")).startsWith("200");
  }

  @Test
  void aBlindJobIsNotWellButAFailingTableOrListingIsNoReason() {
    source.untilCaughtUp();
    catalog.failing.addAll(List.of("orders", FaultyCatalog.LISTING));
    source.untilTold("table.failed db.orders").runFor(Duration.ofSeconds(30));
    assertThat(get("/health")).startsWith("200");

    catalog.failing.add("people");
    source.untilTold("table.failed db.people").runFor(Duration.ofSeconds(1));
    assertThat(get("/health"))
        .startsWith("503")
        .contains("No table can be read")
        .doesNotContain("people");
  }

  @Test
  void norIsOneThatCanListNoCatalog(@TempDir Path folder) {
    source.kill();
    String missing = "jdbc:sqlite:" + folder.resolve("no/such.db");
    try (DrivenSource lost =
        new DrivenSource(
            new ConfiguredCatalog(Lake.NAME, Map.of("type", "jdbc", "uri", missing)))) {
      lost.notifications = source.notifications;
      lost.start().untilCaughtUp().step(1000);

      assertThat(get("/health")).startsWith("503").contains("No catalog can be listed");
    }
  }

  @Test
  void theTokenGuardsAllButTheTwoPagesAndAClusterHasNoMetricsThere() {
    assertThat(get("/metrics")).startsWith("501").contains("Flink's Prometheus reporter");
    assertThat(get("/health/more")).startsWith("401");
  }

  private String get(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    HttpResponse<String> answer =
        DrivenSource.unchecked(() -> http.send(request, HttpResponse.BodyHandlers.ofString()));
    return answer.statusCode() + " " + answer.body();
  }
}
