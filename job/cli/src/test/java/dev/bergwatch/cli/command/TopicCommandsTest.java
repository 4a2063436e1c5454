package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.demo.EmbeddedBroker;
import dev.bergwatch.cli.testing.TestBroker;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Heartbeat;
import dev.bergwatch.model.event.InventoryStarted;
import dev.bergwatch.model.event.PropertyChange;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tail}, {@code status} and the Kafka half of {@code check}, against a real broker. */
class TopicCommandsTest {
  @TempDir static Path folder;
  private static EmbeddedBroker broker;
  private static KafkaProducer<String, byte[]> producer;

  private final String prefix = UUID.randomUUID() + ".";
  private Path config;

  @BeforeAll
  static void start() {
    broker = TestBroker.shared();
    producer =
        new KafkaProducer<>(
            KafkaSettings.of(broker.bootstrapServers()).clientProperties(),
            new StringSerializer(),
            new ByteArraySerializer());
  }

  @AfterAll
  static void stop() {
    producer.close();
  }

  @BeforeEach
  void configure() throws IOException {
    config =
        Files.writeString(
            folder.resolve(prefix + "yaml"),
            "catalogs: {lake: {type: hadoop, warehouse: '%s'}}\nkafka: {bootstrap.servers: '%s', topics: {prefix: '%s', create: false}}\n"
                .formatted(folder.resolve("lake"), broker.bootstrapServers(), prefix));
  }

  @Test
  void tailFiltersByTableTypeAndTime() {
    Event old = change("sales.orders", "owner", "\u001b[2Jana");
    send("changes", Duration.ofHours(3), old);
    send("changes", Duration.ofMinutes(1), change("sales.carts", "gc.enabled", "false"));
    send("changes", Duration.ZERO, heartbeat(Duration.ZERO, 0, 1, 2, List.of()));
    send(
        "files",
        Duration.ZERO,
        scope("sales.orders", Duration.ZERO)
            .event(EventType.INVENTORY_STARTED, new InventoryStarted("7")));
    producer.send(new ProducerRecord<>(prefix + "changes", new byte[] {'?'}));
    producer.flush();

    assertThat(tail().lines())
        .hasSize(3)
        .noneMatch(line -> line.contains("heartbeat") || line.contains("\u001b"));
    assertThat(tail("--table", "sales.orders", "--json").lines()).containsExactly(old.toString());
    assertThat(tail("--since", "1h", "--type", "property.*").lines())
        .singleElement()
        .asString()
        .endsWith("property.changed        lake.sales.carts  gc.enabled: (none) -> false");
    assertThat(tail("--type", "bergwatch.inventory.started").out()).contains("at snapshot 7");
    assertThat(tail("--type", "heartbeat").out()).contains("2 tables, 0 failing");
    assertThat(tail("--limit", 1).lines()).hasSize(1);
    assertThat(tail("--topic", "files").out()).contains("at snapshot 7");
  }

  @Test
  void tailFollowsFromNow() {
    send("changes", Duration.ZERO, change("sales.orders", "before", "x"));
    CompletableFuture<Invocation> tail =
        CompletableFuture.supplyAsync(() -> Invocation.of("tail", "-c", config, "--limit", 1));

    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              send("changes", Duration.ZERO, change("sales.orders", "after", "x"));
              return tail.isDone();
            });
    assertThat(tail.join().succeeded().lines()).singleElement().asString().contains("after");
  }

  @Test
  void statusAddsUpTheReadersOfTheNewestRun() {
    send("changes", Duration.ZERO, heartbeat(Duration.ofSeconds(20), 2, 3, 100, List.of()));
    send("changes", Duration.ZERO, heartbeat(Duration.ofSeconds(9), 0, 2, 1, List.of()));
    send("changes", Duration.ZERO, heartbeat(Duration.ofSeconds(2), 0, 2, 4, List.of()));
    send(
        "changes",
        Duration.ZERO,
        heartbeat(
            Duration.ofSeconds(1),
            1,
            2,
            3,
            List.of(new Heartbeat.Trouble("lake.hr.people", "denied"))));

    assertThat(Invocation.of("status", "-c", config).succeeded().out())
        .contains(
            "degraded: 2 of 2 readers alive",
            "7 tables watched, 1 failing, 0 behind",
            "failing  lake.hr.people  denied");
    assertThat(Invocation.of("status", "-c", config, "--check").exitCode()).isEqualTo(1);
    JsonNode json = Invocation.of("status", "-c", config, "--json").json();
    assertThat(json.get("state").asText()).isEqualTo("degraded");
    assertThat(json.get("tables_watched").asInt()).isEqualTo(7);
    assertThat(json.at("/items/0/name").asText()).isEqualTo("lake.hr.people");
  }

  @Test
  void statusTellsADeadJobFromAQuietLake() {
    assertThat(Invocation.of("status", "-c", config).err())
        .contains("Kafka has no topic " + prefix + "changes");

    send("changes", Duration.ofDays(1), heartbeat(Duration.ofDays(1), 0, 1, 5, List.of()));
    assertThat(Invocation.of("status", "-c", config).err()).contains("No heartbeat");

    send("changes", Duration.ofMinutes(20), heartbeat(Duration.ofMinutes(20), 0, 1, 5, List.of()));
    Invocation dead = Invocation.of("status", "-c", config);
    assertThat(dead.exitCode()).isEqualTo(1);
    assertThat(dead.out()).contains("silent: 0 of 1 reader alive, last heartbeat 20m ago");

    send("changes", Duration.ZERO, heartbeat(Duration.ZERO, 0, 1, 5, List.of()));
    assertThat(Invocation.of("status", "-c", config, "--check").succeeded().out())
        .startsWith("running: 1 of 1");
  }

  @Test
  void eventsOfALaterReleaseStopNeitherTailNorStatus() {
    Event beat = heartbeat(Duration.ZERO, 0, 1, 5, List.of());
    Event change = change("sales.orders", "owner", "ana");
    sendEdited(change, "property.changed", "view.changed");
    sendEdited(change, "\"added\"", "\"inherited\"");
    sendEdited(beat, "\"readers\"", "\"views_watched\":2,\"readers\"");

    assertThat(tail().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("view.changed", "lake.sales.orders"),
            line -> assertThat(line).endsWith("owner: (none) -> ana"));
    assertThat(Invocation.of("status", "-c", config).succeeded().out())
        .contains("running: 1 of 1", "5 tables watched");
  }

  @Test
  void checkNamesTheTopicsThatTheJobMayNotCreate() {
    send("changes", Duration.ZERO, change("sales.orders", "owner", "ana"));

    assertThat(Invocation.of("check", "-c", config).out())
        .contains(
            "reached; 1 broker",
            "ok       topic " + prefix + "changes: exists",
            "failed   topic " + prefix + "files: does not exist");
  }

  private Invocation tail(Object... options) {
    return Invocation.of(
            Stream.concat(Stream.of("tail", "-c", config, "--once"), Stream.of(options)).toArray())
        .succeeded();
  }

  private void send(String feed, Duration ago, Event event) {
    long sent = Instant.now().minus(ago).toEpochMilli();
    Future<?> stored =
        producer.send(new ProducerRecord<>(prefix + feed, null, sent, event.key(), event.json()));
    assertThat(stored).succeedsWithin(Duration.ofSeconds(30));
  }

  private void sendEdited(Event event, String text, String replacement) {
    assertThat(event.toString()).contains(text);
    byte[] json = event.toString().replace(text, replacement).getBytes(StandardCharsets.UTF_8);
    send("changes", Duration.ZERO, new Event("id", event.key(), event.type(), event.id(), json));
  }

  private static Event change(String table, String key, String value) {
    return scope(table, Duration.ZERO)
        .event(
            EventType.PROPERTY_CHANGED,
            new PropertyChange(key, PropertyChange.Kind.ADDED, null, value, false));
  }

  private static Event heartbeat(
      Duration ago, int reader, int readers, int tables, List<Heartbeat.Trouble> failing) {
    return scope("reader", ago)
        .event(
            EventType.HEARTBEAT,
            new Heartbeat(
                reader, readers, 30_000, tables, failing.size(), 0, failing, List.of(), List.of()));
  }

  private static EventScope scope(String subject, Duration ago) {
    return new EventScope(
        "id", "lake", subject, null, null, Instant.now().minus(ago).toEpochMilli(), "occasion");
  }
}
