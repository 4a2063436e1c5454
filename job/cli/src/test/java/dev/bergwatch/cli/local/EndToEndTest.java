package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.cli.chaos.Ledger;
import dev.bergwatch.cli.chaos.Writers;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.cli.demo.EmbeddedBroker;
import dev.bergwatch.cli.testing.FlinkApi;
import dev.bergwatch.cli.testing.JobProcess;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.state.StoredText;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.pipeline.Pipeline;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One real process at parallelism 2, between a REST catalog with OAuth, S3 and a broker with SASL.
 * Every secret in it contains {@link #CANARY}.
 */
class EndToEndTest {
  private static final String CANARY = "c4n4ry";
  private static final String SASL_PASSWORD = "kafka-" + CANARY;
  private static final String JAAS =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @TempDir static Path folder;

  private static RestServer catalog;
  private static EmbeddedBroker broker;
  private static Config config;
  private static Ledger ledger;
  private static Invocation secondProcess;
  private static String restApi;

  private static String log;
  private static int exitCode;

  @BeforeAll
  static void commitWhileTheJobRuns() throws IOException {
    catalog = new RestServer(folder.resolve("catalog"), S3Server.shared());
    catalog.requireOAuth("reader:oauth-" + CANARY);
    broker =
        EmbeddedBroker.start(
            folder.resolve("kafka"),
            Map.of(
                "listener.security.protocol.map",
                    "CLIENT:SASL_PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms", "PLAIN",
                "listener.name.client.plain.sasl.jaas.config",
                    JAAS + "user_job=\"" + SASL_PASSWORD + "\";"));
    String yaml = yaml(SASL_PASSWORD);
    config = Config.parse(yaml);
    Writers writers = new Writers(catalog.lake(), 6, 7);
    ledger = writers.ledger();
    TestTable vault = catalog.lake().create("hr.vault", Map.of("db.password", "first-" + CANARY));
    ledger.created(vault);

    try (JobProcess job =
            new JobProcess(
                folder, yaml, Map.of("LAKE_CREDENTIAL", "reader:oauth-" + CANARY), "--verbose");
        TopicReader changes = new TopicReader(config.kafka(), Topic.CHANGES)) {
      FlinkApi flink = job.api();
      changes.awaitEvents(EventType.VERSION_COMPLETED, ledger.versions());
      vault.set("db.password", "second-" + CANARY);
      ledger.propertySet(vault, "db.password", "***");
      ledger.committed(
          vault,
          TestTable.commit(
              vault.table().newAppend().set("api-key", "summary-" + CANARY),
              vault.newFiles("eu", 1)),
          List.of());
      IntStream.range(0, 40).forEach(any -> writers.commit());
      changes.awaitEvents(EventType.VERSION_COMPLETED, ledger.versions());

      restApi = everythingIn(flink);
      Path same =
          Files.writeString(
              folder.resolve("second.yaml"),
              "catalogs: {lake: {type: hadoop, warehouse: w}}\nstate-dir: "
                  + new TextNode(folder.resolve("state").toString()));
      secondProcess = Invocation.of("run", "--config", same);
      exitCode = job.terminate();
      log = job.log();
    }
  }

  @AfterAll
  static void stopServers() {
    broker.close();
    catalog.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"FILES", "CHANGES"})
  void theTopicHoldsExactlyWhatHappenedInOrder(Topic topic) {
    try (TopicReader reader = new TopicReader(config.kafka(), topic)) {
      ledger.assertMatches(reader.events(), topic);
      for (ConsumerRecord<String, String> record : reader.records()) {
        JsonNode event = EventSchemas.check(record.value());
        if (!event.get("type").asText().equals(EventType.HEARTBEAT.wireName())) {
          assertThat(record.key()).isEqualTo("lake." + event.get("subject").asText());
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FILES", "CHANGES"})
  void bothReadersWatchTablesAndSendHeartbeats(Topic topic) {
    try (TopicReader reader = new TopicReader(config.kafka(), topic)) {
      assertThat(
              reader.records().stream()
                  .map(record -> EventJson.tree(record.value()).get("data"))
                  .filter(data -> data.path("tables_watched").asInt() > 0)
                  .map(data -> data.get("reader").asInt()))
          .contains(0, 1);
    }
  }

  @Test
  void sigtermSavesThePositionAndExitsWithZero() {
    assertThat(exitCode).isZero();
    try (StateDir state = StateDir.open(folder.resolve("state"))) {
      assertThat(state.position().orElseThrow().getFileName().toString()).startsWith("savepoint-");
    }
  }

  @Test
  void aSecondProcessOnTheSameStateIsRefused() {
    assertThat(secondProcess.exitCode()).isOne();
    assertThat(secondProcess.err()).hasLineCount(1).contains("Another bergwatch process");
  }

  @Test
  void noSecretIsInATopic() {
    for (Topic topic : Pipeline.topics(config)) {
      try (TopicReader reader = new TopicReader(config.kafka(), topic)) {
        assertThat(reader.records()).noneMatch(record -> record.toString().contains(CANARY));
      }
    }
  }

  @Test
  void noSecretIsInTheVerboseLogOrTheRestApi() {
    assertThat(log.lines())
        .anyMatch(line -> line.contains("sasl.jaas.config"))
        .noneMatch(line -> line.contains(CANARY));
    assertThat(restApi).contains("execution-config", "files-out").doesNotContain(CANARY);
  }

  @Test
  void noSecretIsInTheJobGraph() throws IOException {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment();
    Pipeline.addTo(env, config);
    JobGraph graph = env.getStreamGraph().getJobGraph();

    assertThat(new String(InstantiationUtil.serializeObject(graph), StandardCharsets.ISO_8859_1))
        .contains("${env:LAKE_CREDENTIAL}", "password=\"${file:")
        .doesNotContain(CANARY);
  }

  @Test
  void noSecretIsInTheSavedState() throws IOException {
    StringBuilder state = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder.resolve("state"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        state.append(StoredText.of(Files.readAllBytes(file)));
      }
    }

    assertThat(Pattern.compile("db.password|" + CANARY).matcher(state).results())
        .extracting(MatchResult::group)
        .containsOnly("db.password");
  }

  @ParameterizedTest
  @ValueSource(strings = {"wrong-" + CANARY, "breaks\" the-" + CANARY + " syntax"})
  void aBadPasswordIsOneLineThatDoesNotQuoteIt(String password, @TempDir Path other)
      throws IOException {
    String yaml = yaml(password).replace("${env:LAKE_CREDENTIAL}", "unused");

    Invocation run = Invocation.of("run", "--config", RunningJob.configuration(other, yaml));

    assertThat(run.exitCode()).isOne();
    assertThat(run.err()).hasLineCount(1).contains("Kafka at", "kafka.sasl").doesNotContain(CANARY);
  }

  private static String yaml(String saslPassword) throws IOException {
    Path sasl = Files.writeString(Files.createTempFile(folder, "sasl", ""), saslPassword + "\n");
    Path s3 = Files.writeString(Files.createTempFile(folder, "s3", ""), "s3-" + CANARY);
    return catalog.lake().yaml().replace("secret-of-reader", "${file:" + s3 + "}")
        + """
            credential: ${env:LAKE_CREDENTIAL}
        watch: {poll-interval: 200ms, discovery-interval: 200ms, heartbeat-interval: 500ms}
        kafka:
          bootstrap.servers: %s
          security.protocol: SASL_PLAINTEXT
          sasl.mechanism: PLAIN
          sasl.jaas.config: %susername="job" password="${file:%s}";
          topics: {partitions: 3}
        parallelism: 2
        web-ui-port: 0
        """
            .formatted(broker.bootstrapServers(), JAAS, sasl);
  }

  private static String everythingIn(FlinkApi flink) {
    StringBuilder all = new StringBuilder();
    Stream.of("/config", "/jobmanager/config", "/jobmanager/environment", "/taskmanagers")
        .forEach(path -> all.append(flink.text(path)));
    Stream.of(
            "",
            "/config",
            "/plan",
            "/exceptions",
            "/jobmanager/config",
            "/checkpoints",
            "/checkpoints/config",
            "/accumulators")
        .forEach(path -> all.append(flink.job(path)));
    for (JsonNode vertex : flink.job("").get("vertices")) {
      all.append(flink.job("/vertices/" + vertex.get("id").asText() + "/metrics"));
    }
    return all.toString();
  }
}
