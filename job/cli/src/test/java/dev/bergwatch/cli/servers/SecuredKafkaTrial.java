package dev.bergwatch.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.cli.chaos.Writers;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.cli.testing.JobProcess;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.SecurityUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** TLS, SCRAM and just the rights that the manual lists. {@code .ci/checks/25-kafka} runs this. */
class SecuredKafkaTrial {
  private static final Pattern RIGHTS =
      Pattern.compile(
          "(?m)^\\| (.+) \\| (Each topic|The control topic|The changes topic|Transactional ids).* \\| (`.+`) \\|$");
  private static final String JOB = "The job";
  private static final String READERS = "`tail` and `status`";

  private static final String SENDERS = "`silence` and `inventory`";

  @TempDir Path folder;
  private SecuredBroker broker;
  private Lake lake;

  @BeforeEach
  void start() throws Exception {
    broker = new SecuredBroker(folder);
    lake = Lake.jdbc(folder.resolve("lake"));
  }

  @AfterEach
  void stop() {
    lake.close();
    broker.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"at-least-once", "exactly-once"})
  void theListedRightsAreEnoughToRunCrashAndResume(String delivery) throws Exception {
    boolean exactlyOnce = delivery.equals("exactly-once");
    String yaml =
        lake.yaml()
            + RunningJob.QUICK_WATCH
            + "  start: earliest\n  heartbeat-interval: 1s\n"
            + broker.addUser(
                "job",
                rights(
                    "job",
                    who -> who.startsWith(JOB) && (exactlyOnce || !who.contains("exactly-once"))))
            + "  delivery: "
            + delivery;
    String reader = broker.addUser("reader", rights("reader", READERS::equals));
    KafkaSettings reading = Config.parse(reader).kafka();
    Writers writers = new Writers(lake, 4, 1);
    Invocation.of("check", "--config", RunningJob.configuration(folder, yaml)).succeeded();

    try (TopicReader files = new TopicReader(reading, Topic.FILES);
        TopicReader changes = new TopicReader(reading, Topic.CHANGES);
        TopicReader lineage = new TopicReader(reading, Topic.LINEAGE)) {
      try (JobProcess killed = new JobProcess(folder, yaml, Map.of())) {
        commitAndAwait(writers, killed, changes);
        IntStream.range(0, 5).forEach(i -> writers.commit());
      }
      try (JobProcess resumed = new JobProcess(folder, yaml, Map.of())) {
        commitAndAwait(writers, resumed, changes);
        Path readerFile = Files.writeString(folder.resolve("reader.yaml"), reader);
        resumed.awaitThat(
            "a heartbeat", () -> Invocation.of("status", "--config", readerFile).exitCode() == 0);
        assertThat(Invocation.of("tail", "--once", "--config", readerFile).succeeded().out())
            .contains("snapshot.published");
        Path senderFile =
            Files.writeString(
                folder.resolve("sender.yaml"),
                broker.addUser("sender", rights("sender", SENDERS::equals)));
        Invocation.of("silence", "--list", "--config", senderFile).succeeded();
        assertThat(Invocation.of("silence", "--list", "--config", readerFile).err())
            .contains("Grant the rights that docs/kafka.md lists");
        assertThat(resumed.terminate()).as(resumed::log).isZero();
        assertThat(resumed.log()).doesNotContain("restarts");
      }

      writers
          .ledger()
          .assertMatches(ofTables(exactlyOnce ? files.events() : distinct(files)), Topic.FILES);
      writers
          .ledger()
          .assertMatches(
              ofTables(exactlyOnce ? changes.events() : distinct(changes)), Topic.CHANGES);
      assertThat(lineage.records()).isNotEmpty();
    }
  }

  @Test
  void aMissingRightIsOneLineThatPointsToTheList() throws Exception {
    lake.create("sales.orders");
    String kafka =
        broker.addUser(
            "job", rights("job", who -> who.startsWith(JOB) && !who.contains("exactly-once")));
    Path configuration =
        RunningJob.configuration(folder, lake.yaml() + kafka + "  delivery: exactly-once");

    Invocation run = Invocation.of("run", "--once", "--config", configuration);

    assertThat(run.exitCode()).isOne();
    assertThat(run.err()).hasLineCount(1).contains("Grant the rights that docs/kafka.md lists");
  }

  @ParameterizedTest
  @ValueSource(strings = {"The job, for commands", "The job, to create the control topic"})
  void aJobWithoutARightToTheControlTopicWarnsOnceAndGoesOn(String lacking) throws Exception {
    String yaml =
        lake.yaml()
            + RunningJob.QUICK_WATCH
            + "  start: earliest\n"
            + broker.addUser(
                "job", rights("job", who -> who.startsWith(JOB) && !who.equals(lacking)));
    KafkaSettings reading =
        Config.parse(broker.addUser("reader", rights("reader", READERS::equals))).kafka();

    try (TopicReader changes = new TopicReader(reading, Topic.CHANGES);
        JobProcess job = new JobProcess(folder, yaml, Map.of())) {
      commitAndAwait(new Writers(lake, 2, 1), job, changes);
      assertThat(job.terminate()).as(job::log).isZero();
      assertThat(job.log().lines().filter(line -> line.contains("bergwatch.control")))
          .singleElement()
          .asString()
          .contains("No commands from", "Grant the rights");
    }
  }

  private static List<ChangeEvent> ofTables(List<ChangeEvent> events) {
    return events.stream().filter(event -> event.type() != EventType.COMMAND_COMPLETED).toList();
  }

  private static void commitAndAwait(Writers writers, JobProcess job, TopicReader changes) {
    job.awaitThat("the catch-up", () -> job.log().contains("Caught up"));
    IntStream.range(0, 15).forEach(i -> writers.commit());
    job.awaitThat(
        "every version",
        () ->
            distinct(changes).stream().filter(e -> e.type() == EventType.VERSION_COMPLETED).count()
                >= writers.ledger().versions());
  }

  private static List<ChangeEvent> distinct(TopicReader topic) {
    Set<String> ids = new HashSet<>();
    return topic.events().stream().filter(event -> ids.add(event.id())).toList();
  }

  /** The rights in those rows of the manual's table whose first cell is chosen. */
  private static List<AclBinding> rights(String user, Predicate<String> chosen) throws IOException {
    List<AclBinding> rights = new ArrayList<>();
    Matcher row = RIGHTS.matcher(Files.readString(Checkout.resolve("docs/kafka.md")));
    while (row.find()) {
      if (chosen.test(row.group(1))) {
        for (String operation : row.group(3).replace("`", "").split(", ", -1)) {
          AccessControlEntry entry =
              new AccessControlEntry(
                  "User:" + user, "*", SecurityUtils.operation(operation), AclPermissionType.ALLOW);
          resources(row.group(2)).forEach(resource -> rights.add(new AclBinding(resource, entry)));
        }
      }
    }
    assertThat(rights).as("the rights of %s in the manual", user).isNotEmpty();
    return rights;
  }

  private static List<ResourcePattern> resources(String kind) {
    return kind.endsWith(" topic")
        ? Stream.of(Topic.values())
            .filter(
                topic ->
                    kind.equals("Each topic")
                        ? topic != Topic.CONTROL
                        : kind.contains(topic.label()))
            .map(
                topic ->
                    new ResourcePattern(
                        ResourceType.TOPIC, "bergwatch." + topic.label(), PatternType.LITERAL))
            .toList()
        : List.of(
            new ResourcePattern(
                ResourceType.TRANSACTIONAL_ID, "bergwatch.files", PatternType.PREFIXED));
  }
}
