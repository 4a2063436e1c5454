package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.cli.testing.TestBroker;
import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.kafka.KafkaCluster;
import dev.bergwatch.connectors.kafka.KafkaOutput;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.KeyedJson;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.TableRenamed;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Kafka connector against a real broker, which only this module has. */
class KafkaOutputTest {
  private static final EventScope ORDERS =
      new EventScope("id", "lake", "sales.orders", "uuid", "v2.metadata.json", 1000, "v1 to v2");

  private static final Event SMALL = property("owner", "ana");
  private static final Event RENAME =
      ORDERS.event(
          EventType.TABLE_RENAMED, new TableRenamed("sales.draft", true, null, null, null));
  private static final Event SIGNAL = ORDERS.event(EventType.TABLE_CURRENT, new NoData());
  private static final Event OVER_THE_TOPICS_LIMIT = property("medium", noise(200_000));
  private static final Event OVER_THE_PRODUCERS_LIMIT = property("large", noise(2_000_000));

  private static KafkaSettings settings;
  private static long startedMs;

  @BeforeAll
  static void send() throws Exception {
    settings = settings("topics: {prefix: output., partitions: 3, retention: 3d}");
    try (Admin admin = TestBroker.admin()) {
      NewTopic narrow = new NewTopic("output.changes", 1, (short) 1);
      admin
          .createTopics(List.of(narrow.configs(Map.of("max.message.bytes", "100000"))))
          .all()
          .get();
    }
    startedMs = System.currentTimeMillis();
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.createLocalEnvironment(
            1,
            Configuration.fromMap(
                Map.of(
                    "rest.bind-address",
                    "127.0.0.1",
                    "jobmanager.bind-host",
                    "127.0.0.1",
                    "taskmanager.bind-host",
                    "127.0.0.1")));
    KafkaOutput output = new KafkaOutput(settings);
    var events =
        env.fromData(SMALL, RENAME, SIGNAL, OVER_THE_TOPICS_LIMIT, OVER_THE_PRODUCERS_LIMIT);
    output.sendEvents(events, Topic.FILES, "files");
    output.sendEvents(events, Topic.CHANGES, "changes");
    byte[] document = "{\"eventType\":\"COMPLETE\"}".getBytes(StandardCharsets.UTF_8);
    output.sendDocuments(env.fromData(new KeyedJson("lake.t", document)), Topic.LINEAGE, "lineage");
    env.execute();
  }

  @Test
  void aRecordHasTheContractsKeyAndHeadersAndItsSendTime() {
    ConsumerRecord<String, String> record = read(Topic.CHANGES).get(0);

    assertThat(record.key()).isEqualTo("lake.sales.orders");
    assertThat(record.value()).isEqualTo(SMALL.toString());
    assertThat(headers(record))
        .containsExactly(
            "content-type=application/cloudevents+json", "ce_type=bergwatch.property.changed");
    assertThat(record.timestamp()).isGreaterThanOrEqualTo(startedMs);
  }

  @Test
  void aRenameGoesUnderBothKeysAndASignalUnderNone() {
    assertThat(read(Topic.CHANGES))
        .extracting(
            record -> EventJson.tree(record.value()).get("id").asText(), ConsumerRecord::key)
        .containsExactly(
            tuple(SMALL.id(), "lake.sales.orders"),
            tuple(RENAME.id(), "lake.sales.draft"),
            tuple(RENAME.id(), "lake.sales.orders"),
            tuple(OVER_THE_TOPICS_LIMIT.id(), "lake.sales.orders"),
            tuple(OVER_THE_PRODUCERS_LIMIT.id(), "lake.sales.orders"));
  }

  @Test
  void anEventIsReducedOnlyWhereItDoesNotFit() {
    assertThat(reducedKeys(Topic.FILES)).containsExactly("large");
    assertThat(reducedKeys(Topic.CHANGES)).containsExactly("medium", "large");
  }

  @Test
  void lineageIsPlainJson() {
    assertThat(read(Topic.LINEAGE))
        .extracting(ConsumerRecord::key, ConsumerRecord::value, KafkaOutputTest::headers)
        .containsExactly(
            tuple(
                "lake.t",
                "{\"eventType\":\"COMPLETE\"}",
                List.of("content-type=application/json")));
  }

  @Test
  void missingTopicsAreCreatedAsConfigured() throws Exception {
    try (Admin admin = TestBroker.admin()) {
      ConfigResource files = new ConfigResource(ConfigResource.Type.TOPIC, "output.files");
      assertThat(
              admin
                  .describeTopics(List.of(files.name()))
                  .allTopicNames()
                  .get()
                  .get(files.name())
                  .partitions())
          .hasSize(3);
      assertThat(
              admin
                  .describeConfigs(List.of(files))
                  .all()
                  .get()
                  .get(files)
                  .get("retention.ms")
                  .value())
          .isEqualTo("259200000");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "topics: {prefix: kept., create: false}|The topic kept.files does not exist|Create it",
        "topics: {prefix: thin., replication: 3}|Cannot create the topic thin.files|kafka.topics.replication"
      })
  void aTopicThatCannotBeCreatedIsExplained(String topics, String problem, String fix) {
    try (KafkaCluster cluster = KafkaCluster.connect(settings(topics))) {
      assertThatExceptionOfType(SetupException.class)
          .isThrownBy(() -> cluster.ensureTopics(List.of(Topic.FILES)))
          .withMessageStartingWith(problem)
          .satisfies(e -> assertThat(e.fix()).contains(fix));
      assertThat(cluster.missingTopics(List.of(Topic.FILES))).hasSize(1);
    }
  }

  private static KafkaSettings settings(String more) {
    String servers = TestBroker.shared().bootstrapServers();
    return Config.parse("kafka: {bootstrap.servers: '%s', %s}".formatted(servers, more)).kafka();
  }

  private static List<ConsumerRecord<String, String>> read(Topic topic) {
    try (TopicReader reader = new TopicReader(settings, topic)) {
      return reader.records();
    }
  }

  private static List<String> reducedKeys(Topic topic) {
    return read(topic).stream()
        .map(record -> EventSchemas.check(record.value()).get("data"))
        .filter(data -> data.has("reduced"))
        .map(data -> data.get("key").asText())
        .toList();
  }

  private static List<String> headers(ConsumerRecord<?, ?> record) {
    return Stream.of(record.headers().toArray())
        .map(header -> header.key() + "=" + new String(header.value(), StandardCharsets.UTF_8))
        .toList();
  }

  private static Event property(String key, String value) {
    PropertyChange change = new PropertyChange(key, PropertyChange.Kind.ADDED, null, value, false);
    return ORDERS.event(EventType.PROPERTY_CHANGED, change, key);
  }

  /** Text that compression cannot bring under a limit. */
  private static String noise(int length) {
    byte[] bytes = new byte[length * 3 / 4];
    new Random(length).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }
}
