package dev.bergwatch.cli.demo;

import dev.bergwatch.cli.options.TopicReader;
import dev.bergwatch.cli.terminal.EventLine;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Prints the events of the story's table as it reads them back from Kafka. The script waits for
 * them.
 */
final class DemoConsumer {
  private static final String TABLE = "lake." + OrdersWriter.ORDERS;
  private static final List<Topic> TOPICS =
      List.of(Topic.FILES, Topic.ALERTS, Topic.READINESS, Topic.MAINTENANCE, Topic.LINEAGE);

  /** On a machine so busy that an event takes longer, the story goes on and it comes late. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private final Terminal terminal;
  private final KafkaSettings kafka;
  private final CompletableFuture<Void> stop;
  private final Map<EventType, Queue<CompletableFuture<Void>>> expected = new ConcurrentHashMap<>();

  DemoConsumer(Terminal terminal, KafkaSettings kafka, CompletableFuture<Void> stop) {
    this.terminal = terminal;
    this.kafka = kafka;
    this.stop = stop;
  }

  /** Prints events until the demo stops. */
  void read() {
    try (TopicReader reader = TopicReader.open(kafka, TOPICS)) {
      reader.read(
          Instant.EPOCH,
          true,
          batch -> {
            batch.stream()
                .filter(
                    sent ->
                        sent.key().equals(TABLE)
                            || EventLine.typeOf(sent.json()).startsWith("view."))
                .forEach(sent -> show(sent.json()));
            return !stopped();
          });
    }
  }

  /** Completes when the next event of this type that nobody waits for yet has been shown. */
  CompletableFuture<Void> next(EventType type) {
    CompletableFuture<Void> shown = new CompletableFuture<>();
    expected.computeIfAbsent(type, any -> new ConcurrentLinkedQueue<>()).add(shown);
    return shown;
  }

  /** Does something, and returns when an event for each of these types has been shown. */
  void watch(Runnable action, EventType... outcome) {
    CompletableFuture<Void> shown =
        CompletableFuture.allOf(
            Stream.of(outcome).map(this::next).toArray(CompletableFuture[]::new));
    action.run();
    waitFor(shown, PATIENCE);
  }

  /** Time to read. */
  void pause(Duration time) {
    waitFor(stop, time);
  }

  boolean stopped() {
    return stop.isDone();
  }

  private void waitFor(CompletableFuture<Void> condition, Duration atMost) {
    CompletableFuture.anyOf(condition, stop)
        .completeOnTimeout(null, atMost.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private void show(byte[] json) {
    terminal.println("  " + EventLine.render(terminal, json));
    terminal.flush();
    EventType.named(EventLine.typeOf(json))
        .map(expected::get)
        .map(Queue::poll)
        .ifPresent(shown -> shown.complete(null));
  }
}
