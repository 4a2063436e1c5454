package dev.bergwatch.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.cli.testing.TestBroker;
import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.control.Command;
import dev.bergwatch.connectors.control.CommandSender;
import dev.bergwatch.connectors.http.Receiver;
import dev.bergwatch.connectors.kafka.KafkaCluster;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.Ports;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.pipeline.Pipeline;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.CommandCompleted;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.SilencesChanged;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands, {@code /health} and {@code /metrics} against the real job. */
class ControlTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir Path folder;
  private final Receiver hook = new Receiver();
  private Lake lake;

  @BeforeEach
  void open() {
    lake = Lake.jdbc(folder);
  }

  @AfterEach
  void close() {
    hook.close();
    lake.close();
  }

  @Test
  void throughKafkaEachCommandTakesEffectOnceAcrossAKillAndARescale() {
    String kafka = TestBroker.yaml() + "  delivery: exactly-once\n";
    TestTable orders = lake.create("sales.orders", Map.of("owner", "sales"));
    orders.append(5);
    String silence;
    try (RunningJob job = RunningJob.start(folder, yaml(kafka + "parallelism: 2"))) {
      sendJunk(job.config().kafka());
      silence =
          cli("silence", "lake.sales.*", "--for", "1h", "--reason", "backfill", "--json")
              .json()
              .path("command_id")
              .asText();
      orders.unset("owner");
      orders.set("gc.enabled", "false");
      job.topic(Topic.ALERTS).awaitEvents(EventType.ALERT_RAISED, 2);
      job.topic(Topic.MAINTENANCE).awaitEvents(EventType.MAINTENANCE_REQUESTED, 1);
      cli("inventory", "lake.sales.orders").succeeded();
      job.kill();
      CommandSender.describe(job.config().kafka(), "console", InstantSource.system());
    }

    try (RunningJob job = RunningJob.start(folder, yaml(kafka + "parallelism: 1"))) {
      TopicReader alerts = job.topic(Topic.ALERTS);
      ChangeEvent described = alerts.awaitEvents(EventType.ALERT_DESCRIBED, 1).get(0);
      assertThat(hook.requests()).isEmpty();
      assertThat(cli("silence", "--list").succeeded().out())
          .contains(silence, "lake.sales.*", "backfill");
      cli("silence", "--end", silence).succeeded();
      List<ChangeEvent> raised = alerts.awaitEvents(EventType.ALERT_RAISED, 3);
      job.stop();

      assertThat(raised)
          .map(event -> event.data(Alert.class))
          .extracting(Alert::rule, Alert::silenced)
          .containsExactly(
              tuple("owned", true), tuple("sensitive-property", true), tuple("owned", false));
      assertThat(described)
          .extracting(ChangeEvent::data, ChangeEvent::time)
          .containsExactly(raised.get(0).data(), raised.get(0).time());
      assertThat(hook.accepted("/"))
          .map(body -> ChangeEvent.parse(body.getBytes(UTF_8)))
          .containsExactly(raised.get(2));
      assertThat(alerts.awaitEvents(EventType.SILENCES_CHANGED, 3))
          .extracting(event -> event.data(SilencesChanged.class).silences().size())
          .containsExactly(1, 1, 0);
      assertThat(job.topic(Topic.CHANGES).awaitEvents(EventType.COMMAND_COMPLETED, 5))
          .extracting(event -> event.data(CommandCompleted.class).command())
          .containsExactlyInAnyOrder(CommandCompleted.Kind.values());
      assertThat(job.topic(Topic.FILES).awaitEvents(EventType.FILE_EXISTING, 5)).hasSize(5);
      assertThat(job.topic(Topic.MAINTENANCE).awaitEvents(EventType.MAINTENANCE_DESCRIBED, 1))
          .extracting(ChangeEvent::data)
          .containsExactly(job.topic(Topic.MAINTENANCE).events().get(0).data());
      Stream.of(Topic.CHANGES, Topic.ALERTS, Topic.MAINTENANCE)
          .flatMap(topic -> job.topic(topic).records().stream())
          .forEach(record -> EventSchemas.check(record.value()));
    }

    try (RunningJob fresh = RunningJob.once(folder.resolve("fresh"), yaml(kafka))) {
      assertThat(fresh.topic(Topic.FILES).events())
          .as("a job with fresh state obeys none of them")
          .filteredOn(event -> event.type() == EventType.COMMAND_COMPLETED)
          .hasSize(5);
    }
  }

  @Test
  void withoutItsTopicTheJobRunsAndACommandSaysWhatIsMissing() {
    String kafka = TestBroker.yaml().replace("partitions: 2", "partitions: 2, create: %s");
    try (KafkaCluster cluster = KafkaCluster.connect(Config.parse(kafka.formatted(true)).kafka())) {
      cluster.ensureTopics(Pipeline.topics(Config.parse(yaml(kafka.formatted(true)))));
    }
    lake.create("sales.orders");

    try (RunningJob job = RunningJob.once(folder, yaml(kafka.formatted(false)))) {
      assertThat(job.topic(Topic.CHANGES).events())
          .extracting(ChangeEvent::type)
          .contains(EventType.TABLE_DISCOVERED);
    }
    Invocation inventory = cli("inventory", "lake.sales.orders");
    assertThat(inventory.exitCode()).isOne();
    assertThat(inventory.err()).hasLineCount(1).contains("control, so no job takes commands");
  }

  @Test
  void withoutKafkaCommandsGoThroughTheStateFolderAndThePortServesTheJobsState() throws Exception {
    int port = Ports.free();
    TestTable orders = lake.create("sales.orders", Map.of("owner", "sales"));
    orders.append(2);
    String yaml = yaml("http: {port: %d}".formatted(port));
    RunningJob.configuration(folder, yaml);
    assertThat(cli("silence", "--list").err()).contains("No job takes commands from");

    try (RunningJob job = RunningJob.start(folder, yaml)) {
      assertThat(get(port, "/health").statusCode()).isEqualTo(200);
      String scrape = get(port, "/metrics").body();
      assertThat(namesInTheMonitoringFiles())
          .hasSizeGreaterThan(15)
          .allSatisfy(
              name ->
                  assertThat(scrape)
                      .containsPattern("(?m)^" + name + "\\{.*job_name=\"bergwatch\".*} -?\\d+$"));
      assertThat(scrape).containsPattern("_type_events\\{.*type=\"table_discovered\"} 1\n");

      Invocation refused = cli("inventory", "lake.sales.order", "--json");
      assertThat(refused.exitCode()).isOne();
      assertThat(refused.err())
          .contains("\"error\":\"refused\"", "watches no table lake.sales.order.");

      cli("silence", "*", "--for", "3s", "--reason", "brief", "--rule", "owned").succeeded();
      orders.unset("owner");
      await().atMost(PATIENCE).until(() -> !hook.requests().isEmpty());
      assertThat(hook.accepted("/"))
          .singleElement()
          .asString()
          .contains("owned")
          .doesNotContain("silenced");
      job.awaitPrinted(EventType.SILENCES_CHANGED, 2);
    }

    Invocation unanswered = cli("inventory", "lake.sales.orders", "--timeout", "100ms");
    assertThat(unanswered.exitCode()).isOne();
    assertThat(unanswered.err()).contains("No job answered within 100ms");
    try (RunningJob job = RunningJob.once(folder, yaml)) {
      assertThat(job.printed())
          .extracting(ChangeEvent::type)
          .containsOnlyOnce(EventType.COMMAND_COMPLETED, EventType.INVENTORY_COMPLETED);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "lake.* --for 1h", "--list --end x", "lake.* --list", "* --for 0s --reason r"})
  void aSilenceThatMakesNoSenseIsBadUsage(String arguments) {
    RunningJob.configuration(folder, "");

    Invocation silence = cli(("silence " + arguments).strip().split(" ", -1));

    assertThat(silence.exitCode()).isEqualTo(2);
    assertThat(silence.err()).hasLineCount(1);
  }

  private String yaml(String more) {
    return lake.yaml()
        + RunningJob.QUICK_WATCH
        + """
        maintenance: {settle: 0s}
        alerts:
          policies: {name: owned, property: owner}
          rules: {name: asked, when: 'type.endsWith("described") || type.contains("command")'}
          webhooks: {name: hook, url: "%s"}
        """
            .formatted(hook.url("/"))
        + more;
  }

  private Invocation cli(String... arguments) {
    return Invocation.of(
        Stream.concat(Stream.of(arguments), Stream.of("--config", folder.resolve("bergwatch.yaml")))
            .toArray());
  }

  /** Among it, a command for another job that shares the topic. */
  private static void sendJunk(KafkaSettings kafka) {
    String foreign =
        new String(EventJson.bytes(new Command.Sender("x", 0).describe()), UTF_8)
            .replace("}", ",\"reply_to\":\"other.changes\"}");
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(
            kafka.clientProperties(), new StringSerializer(), new StringSerializer())) {
      Stream.of(null, "", "{}", "x".repeat(500_000), foreign)
          .map(
              junk ->
                  producer.send(new ProducerRecord<>(kafka.topics().nameOf(Topic.CONTROL), junk)))
          .forEach(Threads::join);
    }
  }

  private static Set<String> namesInTheMonitoringFiles() throws IOException {
    Path monitoring = Checkout.resolve("k8s/monitoring");
    return Pattern.compile("flink_\\w+")
        .matcher(
            Files.readString(monitoring.resolve("prometheus-rules.yaml"))
                + Files.readString(monitoring.resolve("grafana-dashboard.json")))
        .results()
        .map(MatchResult::group)
        .collect(Collectors.toSet());
  }

  private static HttpResponse<String> get(int port, String path) throws Exception {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build(),
            HttpResponse.BodyHandlers.ofString());
  }
}
