package dev.bergwatch.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.testing.TestBroker;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.notification.Format;
import dev.bergwatch.connectors.notification.NotificationSettings;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.connectors.notification.Notifications;
import dev.bergwatch.connectors.notification.Received;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The Kafka transport is tested here, where the broker is. */
class TopicNotificationsTest {
  private final String topic = "hooks-" + UUID.randomUUID();
  private final KafkaSettings kafka = KafkaSettings.of(TestBroker.shared().bootstrapServers());
  private final Received received = new Received();
  private final Admin admin = TestBroker.admin();
  private final KafkaProducer<String, String> producer =
      new KafkaProducer<>(kafka.clientProperties(), new StringSerializer(), new StringSerializer());

  @AfterEach
  void closeClients() {
    producer.close();
    admin.close();
  }

  @Test
  void startsAtTheEndAndGoesOnFromItsPositionInEveryPartition() throws Exception {
    create();
    send(0, "old");
    Map<String, String> positions;
    try (Notifications first =
        received.start(settings(Format.PLAIN, kafka), Map.of("hook", "garbled", "gone", "x"))) {
      await().until(() -> !first.positions().isEmpty());
      producer.send(new ProducerRecord<>(topic, null));
      send(0, "live");
      await().until(() -> first.positions().equals(Map.of("hook", topic + ":0=3")));
      positions = first.positions();
    }
    admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all().get();
    send(0, "missed");
    send(1, "added");
    try (Notifications second = received.start(settings(Format.PLAIN, kafka), positions)) {
      await().until(() -> second.positions().equals(Map.of("hook", topic + ":0=4,1=1")));
    }
    assertThat(received.tables()).containsExactlyInAnyOrder("db.live", "db.missed", "db.added");
  }

  @Test
  void waitsForATopicAndReadsAllOfIt() throws Exception {
    NotificationSettings settings = settings(Format.LAKEKEEPER, kafka);
    assertThatThrownBy(() -> Notifications.check(settings, settings.sources().get(0)))
        .isInstanceOf(SetupException.class)
        .hasMessage("The topic " + topic + " does not exist");
    try (Notifications running = received.start(settings, Map.of())) {
      await().until(() -> received.count("notificationFailures") > 0);
      create();
      ProducerRecord<String, String> drop = new ProducerRecord<>(topic, "null");
      Map.of(
              "ce_type",
              "dropTable",
              "ce_tabular-id",
              UUID.randomUUID().toString(),
              "ce_namespace",
              "db",
              "ce_name",
              "t")
          .forEach((name, value) -> drop.headers().add(name, value.getBytes(UTF_8)));
      producer.send(drop);
      await().until(() -> received.tables().equals(List.of("db.t")));
    }
    Notifications.check(settings, settings.sources().get(0));
  }

  @Test
  void aBrokerThatNeverAnswersHoldsUpNothingAndKeepsThePosition() throws IOException {
    Map<String, String> stored = Map.of("hook", topic + ":0=7");
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      KafkaSettings unreachable = KafkaSettings.of("127.0.0.1:" + silent.getLocalPort());
      try (Notifications running = received.start(settings(Format.PLAIN, unreachable), stored);
          Socket connected = silent.accept()) {
        assertThat(running.positions()).isEqualTo(stored);
      }
    }
  }

  private NotificationSettings settings(Format format, KafkaSettings brokers) {
    Source source = new Source("hook", Received.lake("rest"), format, topic, null, Map.of());
    return new NotificationSettings(null, List.of(source), brokers, Masking.DEFAULT);
  }

  private void create() throws Exception {
    admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
  }

  private void send(int partition, String table) throws Exception {
    producer
        .send(new ProducerRecord<>(topic, partition, null, "{\"table\": \"db." + table + "\"}"))
        .get();
  }
}
