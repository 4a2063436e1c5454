package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.testing.TestBroker;
import dev.bergwatch.connectors.source.config.PollingSettings;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DetectionCheckTest {
  private static final String POLLED =
      "watch: {bulk-detection: false, max-polls-per-second: 1, exclude: '*_tmp'}\n";

  @TempDir Path folder;
  private Lake lake;

  @BeforeEach
  void open() {
    lake = Lake.jdbc(folder);
    Stream.of("a", "b", "c", "c_tmp").forEach(table -> lake.create("sales." + table));
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void sweepsACatalogThatCanBeSwept() throws IOException {
    assertThat(check("watch: {poll-interval: 10m}").succeeded().out())
        .containsPattern(
            "ok       detection lake: swept by one query every 10m \\(1 request, \\d+m?s\\);"
                + " with 4 tables, a change is seen within about 10m\n");
  }

  @Test
  void aRoundOfPollsCoversEveryWatchedTableWhateverTheLimit() throws IOException {
    assertThat(check(POLLED, "--limit", 1).succeeded().lines())
        .contains(
            "ok       detection lake: polled table by table; with 3 tables, a change is seen within about 3s");
  }

  @Test
  void aSweepThatFailsIsAWarning() throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection(lake.properties().get("uri"));
        Statement statement = connection.createStatement()) {
      // Listings do not read this column.
      statement.execute("ALTER TABLE iceberg_tables RENAME COLUMN metadata_location TO hidden");
    }
    assertThat(check("").out())
        .contains(
            "warning  detection lake: polled table by table; with 4 tables, a change is seen within"
                + " about 1s. It cannot be swept: Cannot read the pointers of catalog lake");
  }

  @Test
  void triesEachSourceAndCountsOnlyOnThoseThatWork() throws Exception {
    String topic = "hooks-" + UUID.randomUUID();
    try (Admin admin = TestBroker.admin()) {
      admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    }
    String sources =
        """
          other: {type: hadoop, warehouse: "%s"}
        http: {port: 8090, token: hunter2-canary}
        notifications:
          hook: {catalog: lake, format: plain}
          bucket: {catalog: lake, format: s3, topic: %s}
          absent: {catalog: lake, format: plain, topic: no-such-topic}
          queue: {catalog: other, format: s3, sqs: "http://127.0.0.1:1/111111111111/lake"}
        """
            .formatted(Files.createDirectory(folder.resolve("other")), topic);

    Invocation check = check(sources + POLLED + TestBroker.yaml());

    assertThat(check.exitCode()).isEqualTo(1);
    assertThat(check.out())
        .contains(
            "ok       notification hook: the job will take plain messages about lake by"
                + " POST /v1/notifications/hook on 127.0.0.1:8090\n",
            "ok       notification bucket: reached topic " + topic + ", for s3 messages about lake",
            "failed   notification absent: The topic no-such-topic does not exist",
            "failed   notification queue: Cannot reach the SQS queue",
            "ok       detection lake: woken by hook, bucket, and polled table by table; with 3 tables,"
                + " a change is seen within about 1s of its message, or 3s if that is lost",
            "ok       detection other: polled table by table")
        .doesNotContain("hunter2");
  }

  @Test
  void aCatalogThatIsDownGetsNoEstimate() throws IOException {
    JsonNode report =
        EventJson.tree(check("  down: {type: rest, uri: 'http://127.0.0.1:1'}", "--json").out());
    assertThat(report.findParents("kind"))
        .filteredOn(item -> item.path("kind").asText().equals("detection"))
        .extracting(item -> item.get("name").asText())
        .containsExactly("lake");
  }

  @Test
  void estimatesForALargeCatalog() {
    Latency alone = new Latency(PollingSettings.DEFAULT, 100_000, List.of());
    assertThat(alone.whenPolled())
        .endsWith("with 100,000 tables, a change is seen within about 8m");
    assertThat(alone.whenSwept(new SweepCost("one query", Duration.ofMillis(900), 1)))
        .contains("every 2s (1 request, 900ms)")
        .endsWith("within about 3s");
    assertThat(
            new Latency(PollingSettings.DEFAULT, 100_000, List.of("glue"))
                .whenSwept(new SweepCost("its listings", Duration.ofSeconds(8), 1000)))
        .startsWith("woken by glue, and swept by its listings every 20s (1,000 requests, 8s)")
        .endsWith("of its message, or 28s if that is lost");
  }

  @Test
  void fewTablesInALargeMetastoreArePolled() {
    assertThat(
            new Latency(PollingSettings.DEFAULT, 400, List.of())
                .whenSwept(new SweepCost("its listings", Duration.ofSeconds(8), 1000)))
        .isEqualTo(
            "polled table by table; with 400 tables, a change is seen within about 2s."
                + " Sweeps by its listings would be slower: one every 20s");
  }

  /** Lines that are indented continue the {@code catalogs} section. */
  private Invocation check(String yaml, Object... options) throws IOException {
    Path config = Files.writeString(folder.resolve("job.yaml"), lake.yaml() + yaml);
    return Invocation.of(
        Stream.concat(Stream.of("check", "-c", config), Stream.of(options)).toArray());
  }
}
