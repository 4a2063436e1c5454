package dev.bergwatch.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.cli.chaos.Writers;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.cli.demo.EmbeddedBroker;
import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.connectors.testing.Ports;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged jar on a real cluster. {@code .ci/checks/50-cluster} installs Flink and runs this.
 */
@Timeout(value = 12, unit = TimeUnit.MINUTES)
class ClusterTrial {
  private static final String METRIC_PREFIX = "flink_taskmanager_job_task_operator_bergwatch_";
  private static final String PROMETHEUS =
      "metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory";
  private static final Set<EventType> NOT_OF_WRITERS =
      Set.of(EventType.TABLE_FAILED, EventType.TABLE_RECOVERED, EventType.COMMAND_COMPLETED);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void survivesALostTaskManagerAndRescalesThroughASavepoint() throws Exception {
    System.out.println("The cluster's logs are in " + folder);
    try (StandaloneCluster cluster = new StandaloneCluster(folder.resolve("flink"), PROMETHEUS);
        S3Server s3 = new S3Server();
        RestServer catalog = new RestServer(folder.resolve("catalog"), s3);
        EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"))) {
      cluster.startSession();
      cluster.addTaskManager();
      cluster.addTaskManager();
      int port = Ports.free();
      Path config =
          Files.writeString(
              folder.resolve("bergwatch.yaml"),
              catalog.lake().yaml()
                  + """
          watch: {start: earliest, poll-interval: 200ms, discovery-interval: 1s}
          kafka:
            bootstrap.servers: %s
            delivery: exactly-once
          http: {port: %d}
          """
                      .formatted(broker.bootstrapServers(), port));
      Writers writers = new Writers(catalog.lake(), 6, 1);
      commit(writers, 10);
      cluster.awaitTaskManagers();

      try (TopicReader files = new TopicReader(Config.load(config).kafka(), Topic.FILES);
          TopicReader changes = new TopicReader(Config.load(config).kafka(), Topic.CHANGES)) {
        String job = submit(cluster, config, "--parallelism", "1");
        awaitAll(changes, writers);

        silence(config);
        commit(writers, 15);
        cluster.killBusyTaskManager();
        cluster.addTaskManager();
        commit(writers, 10);
        awaitAll(changes, writers);

        commit(writers, 5);
        String savepoints = folder.resolve("savepoints").toUri().toString();
        String stopped = cluster.run("flink", "stop", "--savepointPath", savepoints, job);
        commit(writers, 15);
        cluster.awaitTaskManagers();
        job =
            submit(
                cluster,
                config,
                "--parallelism",
                "2",
                "--fromSavepoint",
                find("Path: (\\S+)", stopped).get(0));
        commit(writers, 10);
        awaitAll(changes, writers);
        awaitAll(files, writers);

        List<ChangeEvent> events = ofWriters(files);
        writers.ledger().assertMatches(events, Topic.FILES);
        writers.ledger().assertMatches(ofWriters(changes), Topic.CHANGES);
        checkMetrics(cluster.scrape());
        checkControl(config, port);
        cluster.run("flink", "cancel", job);
        Recipes recipes = new Recipes(broker.bootstrapServers(), events);
        recipes.checkShell();
        recipes.checkSql(cluster, StandaloneCluster.jar().toString(), folder);
        System.out.printf(
            "%d versions gave %d events, each once%n", writers.ledger().versions(), events.size());
      }

      try (Transports transports = new Transports(catalog.lake(), broker.bootstrapServers())) {
        Path woken = Files.writeString(folder.resolve("woken.yaml"), transports.yaml());
        submit(cluster, woken, "--parallelism", "2");
        transports.check();
      }
    }
  }

  private static String submit(StandaloneCluster cluster, Path config, String... options)
      throws Exception {
    List<String> arguments = new ArrayList<>(List.of("run", "--detached"));
    arguments.addAll(List.of(options));
    arguments.addAll(List.of(StandaloneCluster.jar().toString(), "--config", config.toString()));
    return find("JobID (\\p{XDigit}{32})", cluster.run("flink", arguments.toArray(String[]::new)))
        .get(0);
  }

  /** Every metric that the rules, the dashboard or the manual names is really there. */
  private static void checkMetrics(String scrape) throws IOException {
    Set<String> named = new TreeSet<>();
    for (String file : List.of("prometheus-rules.yaml", "grafana-dashboard.json")) {
      named.addAll(
          find("(flink_\\w+)", Files.readString(Checkout.resolve("k8s/monitoring/" + file))));
    }
    for (String names :
        find(
            "(?m)^\\| (.*) \\| (?:gauge|counter) \\|",
            Files.readString(Checkout.resolve("docs/operations.md")))) {
      find("`(\\w+)`", names).forEach(name -> named.add(METRIC_PREFIX + name));
    }
    assertThat(new TreeSet<>(find("(?m)^(flink_\\w+)\\{", scrape))).containsAll(named);
    assertThat(scrape).contains("job_name=\"bergwatch\"", "type=\"property_changed\"");
    assertThat(scrape.lines().filter(line -> line.contains("sales")))
        .as("series that name a table")
        .isEmpty();
    assertThat(Set.copyOf(find("split=\"([^\"]*)\"", scrape)))
        .as("Flink's gauges for each split")
        .hasSize(1);
  }

  private static void silence(Path config) {
    Invocation.of("silence", "lake.*", "--for", "1h", "--reason", "trial", "--config", config)
        .succeeded();
  }

  /** The silence has come through the lost TaskManager and the savepoint. */
  private static void checkControl(Path config, int port) throws Exception {
    assertThat(Invocation.of("silence", "--list", "--config", config).succeeded().out())
        .contains("trial");
    assertThat(statusOf(port, "/health")).isEqualTo(200);
    assertThat(statusOf(port, "/metrics")).isEqualTo(501);
  }

  private static int statusOf(int port, String path) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    return HttpClient.newHttpClient()
        .send(request, HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  private static void commit(Writers writers, int commits) {
    IntStream.range(0, commits).forEach(i -> writers.commit());
  }

  private static void awaitAll(TopicReader topic, Writers writers) {
    topic.awaitEvents(EventType.VERSION_COMPLETED, writers.ledger().versions());
  }

  private static List<ChangeEvent> ofWriters(TopicReader topic) {
    return topic.events().stream().filter(event -> !NOT_OF_WRITERS.contains(event.type())).toList();
  }

  private static List<String> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
