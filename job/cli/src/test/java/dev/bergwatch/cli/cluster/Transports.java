package dev.bergwatch.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.connectors.http.Poster;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.Ports;
import dev.bergwatch.connectors.testing.SqsServer;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.VersionAttributed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Tables that are polled once a day, so that only a notification can have a change reported. */
final class Transports implements AutoCloseable {
  private static final String TOPIC = "hooks";
  private static final List<String> SOURCES = List.of("posted", "topic", "queue");

  private final int port = Ports.free();
  private final SqsServer sqs = new SqsServer();
  private final KafkaSettings kafka;
  private final String yaml;
  private final List<TestTable> tables;

  Transports(Lake lake, String bootstrapServers) throws Exception {
    kafka = KafkaSettings.of(bootstrapServers);
    tables = IntStream.range(0, 9).mapToObj(i -> lake.create("idle.t" + i)).toList();
    try (Admin admin = Admin.create(kafka.clientProperties())) {
      admin.createTopics(List.of(new NewTopic(TOPIC, 2, (short) 1))).all().get();
    }
    yaml =
        lake.yaml()
            + """
            watch: {include: "lake.idle.*", start: earliest, poll-interval: 1d}
            kafka: {bootstrap.servers: "%s"}
            http: {port: %d}
            notifications:
              posted: {format: plain}
              topic: {format: plain, topic: %s}
              queue: {format: plain, sqs: "%s"}
            """
                .formatted(bootstrapServers, port, TOPIC, sqs.url());
  }

  String yaml() {
    return yaml;
  }

  /** Each transport tells of a commit to some of the tables, and names itself as the actor. */
  void check() throws Exception {
    try (TopicReader changes = new TopicReader(kafka, Topic.CHANGES)) {
      await().atMost(Duration.ofMinutes(2)).until(() -> idleTablesSeen(changes) == tables.size());
      List<String> expected = new ArrayList<>();
      for (int i = 0; i < tables.size(); i++) {
        TestTable table = tables.get(i);
        String source = SOURCES.get(i % SOURCES.size());
        table.set("owner", source);
        send(source, table);
        expected.add(table.id() + " by " + source);
      }
      assertThat(changes.awaitEvents(EventType.VERSION_ATTRIBUTED, tables.size()))
          .filteredOn(event -> event.type() == EventType.VERSION_ATTRIBUTED)
          .map(event -> event.subject() + " by " + event.data(VersionAttributed.class).actor())
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Override
  public void close() {
    sqs.close();
  }

  private static long idleTablesSeen(TopicReader changes) {
    return changes.events().stream()
        .filter(event -> event.type() == EventType.VERSION_COMPLETED)
        .filter(event -> event.subject().startsWith("idle."))
        .count();
  }

  private void send(String source, TestTable table) throws Exception {
    byte[] message =
        EventJson.bytes(
            Map.of(
                "table", table.id().toString(),
                "metadata_file", table.metadataFile(),
                "actor", source));
    switch (source) {
      case "posted" -> post(message);
      case "topic" -> produce(new String(message, UTF_8));
      default -> sqs.visible.add(new String(message, UTF_8));
    }
  }

  private void post(byte[] message) throws InterruptedException {
    String url = "http://127.0.0.1:" + port + "/v1/notifications/posted";
    Poster poster = new Poster(new Endpoint("job", url, Map.of(), Endpoint.DEFAULT_TIMEOUT, 1));
    assertThat(poster.post(message).words()).isEqualTo("HTTP 202");
  }

  private void produce(String message) throws Exception {
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(
            kafka.clientProperties(), new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>(TOPIC, message)).get();
    }
  }
}
