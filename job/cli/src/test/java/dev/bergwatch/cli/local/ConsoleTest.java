package dev.bergwatch.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Resources;
import dev.bergwatch.cli.testing.JobProcess;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.cli.testing.TestBroker;
import dev.bergwatch.connectors.kafka.KafkaCluster;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.console.Console;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.TableRenamed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console beside a real job and broker. */
class ConsoleTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir Path folder;

  @Test
  void keepsUpWithTheJobAndMendsWhatKafkaDeletedFirst() throws Exception {
    try (Lake lake = Lake.jdbc(folder)) {
      lake.create("db.kept", Map.of("owner", "sales")).append(12);
      lake.create("db.orphan");
      lake.create("db.doomed", Map.of("owner", "sales"));
      String yaml =
          lake.yaml()
              + RunningJob.QUICK_WATCH
              + "  heartbeat-interval: 500ms\n"
              + TestBroker.yaml()
              + """
              console: {port: 0, url: "https://lake.example.com"}
              alerts: {policies: [{name: has-owner, property: owner}]}
              maintenance: {settle: 100ms, max-wait: 200ms}
              """;
      try (RunningJob job = RunningJob.start(folder, yaml)) {
        ChangeEvent alert = job.topic(Topic.ALERTS).awaitEvents(EventType.ALERT_RAISED, 1).get(0);
        job.topic(Topic.MAINTENANCE).awaitEvents(EventType.MAINTENANCE_REQUESTED, 1);
        deleteRecords(job.config().kafka());

        try (Console late = LocalConsole.start(job.config(), InstantSource.system())) {
          awaitItems(late, "tables", "/property_value", "sales", "sales", "null");
          awaitItems(late, "alerts", "/table", "lake.db.orphan");
          awaitItems(late, "maintenance", "/table", "lake.db.kept");
          awaitItems(late, "changes?type=console.gap", "/data/reason", "started_late");
          String link = alert.data(Alert.class).consoleUrl();
          assertThat(get(late, link.replace("https://lake.example.com/", "")))
              .contains("owner must be set");
        }

        lake.rename("db.kept", "db.moved").set("owner", "crm");
        lake.drop("db.doomed");
        job.topic(Topic.CHANGES).awaitEvents(EventType.TABLE_DROPPED, 1);
        job.topic(Topic.CHANGES).awaitEvents(EventType.PROPERTY_CHANGED, 1);
        deleteRecords(job.config().kafka());

        try (Console behind = LocalConsole.start(job.config(), InstantSource.system())) {
          awaitItems(behind, "tables?value=crm", "/table", "lake.db.moved");
          awaitItems(behind, "tables?show=gone", "/table", "lake.db.doomed");
          awaitItems(
              behind, "changes?type=console.gap", "/data/reason", "fell_behind", "started_late");
        }
      }
    }
  }

  @Test
  void storesEachEventOnceAndInOrderThroughKillsAndARenameToAnotherPartition() throws Exception {
    String yaml = TestBroker.yaml() + "console: {port: 0}\n";
    Config config = Config.loadPart(RunningJob.configuration(folder, yaml));
    int changes = 45_000;
    sendWithRenames(config.kafka(), changes);
    Jdbi database = Jdbi.create("jdbc:sqlite:" + config.stateDir().resolve("console.db"));

    try (JobProcess killed = JobProcess.console(folder, yaml)) {
      await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(20))
          .failFast(killed::assertAlive)
          .ignoreExceptionsInstanceOf(JdbiException.class)
          .until(
              () -> Files.exists(config.stateDir().resolve("console.db")) && count(database) > 0);
    }
    assertThat(count(database)).isLessThan(changes);

    try (Console console = LocalConsole.start(config, InstantSource.system())) {
      await().atMost(PATIENCE).until(() -> count(database) >= changes);
      awaitItems(console, "tables?show=all&property=n", "/property_value", "" + (changes - 1));
      assertThat(count(database)).isEqualTo(changes);
    }
  }

  /** Every thousandth change is a rename, which goes to both partitions. */
  private static void sendWithRenames(KafkaSettings kafka, int changes) {
    try (KafkaCluster cluster = KafkaCluster.connect(kafka)) {
      cluster.ensureTopics(List.of(Topic.CHANGES));
    }
    String topic = kafka.topics().nameOf(Topic.CHANGES);
    long startMs = System.currentTimeMillis() - 2L * changes;
    try (var producer =
        new KafkaProducer<>(
            kafka.clientProperties(), new StringSerializer(), new ByteArraySerializer())) {
      for (int sent = 0; sent < changes; sent++) {
        int name = sent / 1000;
        boolean renames = sent > 0 && sent % 1000 == 0;
        EventScope scope =
            new EventScope(
                "t", "lake", "db.t" + name, "uuid", "v" + sent, startMs + sent, "" + sent);
        Event event =
            renames
                ? scope.event(
                    EventType.TABLE_RENAMED,
                    new TableRenamed("db.t" + (name - 1), true, null, null, null))
                : scope.event(
                    EventType.PROPERTY_CHANGED,
                    new PropertyChange("n", PropertyChange.Kind.ADDED, null, "" + sent, false));
        for (int partition : renames ? List.of(0, 1) : List.of(name % 2)) {
          producer.send(
              new ProducerRecord<>(topic, partition, startMs + sent, event.key(), event.json()));
        }
      }
    }
  }

  private static long count(Jdbi database) {
    return database.withHandle(
        handle -> handle.select("SELECT count(*) FROM events").mapTo(Long.class).one());
  }

  /** As retention does. */
  private static void deleteRecords(KafkaSettings kafka) throws Exception {
    Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
    for (Topic topic : List.of(Topic.CHANGES, Topic.ALERTS, Topic.MAINTENANCE)) {
      for (int partition = 0; partition < kafka.topics().partitions(); partition++) {
        all.put(
            new TopicPartition(kafka.topics().nameOf(topic), partition),
            RecordsToDelete.beforeOffset(-1));
      }
    }
    try (Admin admin = TestBroker.admin()) {
      admin.deleteRecords(all).all().get();
    }
  }

  private static void awaitItems(Console console, String list, String pointer, String... expected) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(EventJson.tree(get(console, "api/v1/" + list)).get("items"))
                    .map(item -> item.at(pointer).asText())
                    .containsExactly(expected));
  }

  private static String get(Console console, String path) throws IOException {
    return Resources.toString(console.address().resolve(path).toURL(), UTF_8);
  }
}
