package dev.bergwatch.job.benchmarks;

import static org.awaitility.Awaitility.await;

import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.kafka.Topics;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Table;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** A consumer of the {@code changes} topic that notes when it read each version's last event. */
final class ChangesFeed implements AutoCloseable {
  private static final String TOPIC = Topics.DEFAULT.nameOf(Topic.CHANGES);

  private final Map<String, Long> arrivalNanos = new ConcurrentHashMap<>();
  private final Map<EventType, Long> counts = new ConcurrentHashMap<>();
  private final Set<ByteBuffer> discoveredKeys = ConcurrentHashMap.newKeySet();
  private final KafkaConsumer<?, ?> offsets;
  private final Thread thread;
  private volatile @Nullable String trouble;
  private volatile boolean closed;

  ChangesFeed(String brokers) {
    offsets = consumer(brokers);
    thread = Threads.named("feed").newThread(() -> consume(brokers));
    thread.setUncaughtExceptionHandler((dead, failure) -> trouble = Failures.describe(failure));
    thread.start();
  }

  /** When the {@code version.completed} of this metadata file was read, if it has been. */
  @Nullable Long arrivalOf(String metadataFile) {
    return arrivalNanos.get(metadataFile);
  }

  boolean hasHeadOf(Table table) {
    return arrivalOf(FolderTable.head(table)) != null;
  }

  boolean hasHeadOf(RecordedTable.Copy table) {
    return arrivalOf(table.head()) != null;
  }

  long count(EventType type) {
    return counts.getOrDefault(type, 0L);
  }

  /** Each counts once, even if its event was repeated. */
  int tablesDiscovered() {
    return discoveredKeys.size();
  }

  /** A gap or a failure, neither of which any benchmark should cause. */
  @Nullable String trouble() {
    return trouble;
  }

  /** The number of records in any topic. For one thread. */
  long recordsIn(String topic) {
    return offsets.endOffsets(partitions(offsets, topic)).values().stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  private void consume(String brokers) {
    try (var consumer = consumer(brokers)) {
      await()
          .pollInSameThread()
          .atMost(Duration.ofMinutes(2))
          .until(() -> closed || !partitions(consumer, TOPIC).isEmpty());
      consumer.assign(partitions(consumer, TOPIC));
      while (!closed) {
        consumer.poll(Duration.ofMillis(200)).forEach(this::note);
      }
    }
  }

  private void note(ConsumerRecord<byte[], byte[]> record) {
    String name =
        new String(record.headers().lastHeader("ce_type").value(), StandardCharsets.UTF_8);
    EventType type = EventType.named(name).orElseThrow();
    if (type == EventType.VERSION_COMPLETED) {
      String file = EventJson.tree(record.value()).at("/data/metadata_file").asText();
      arrivalNanos.putIfAbsent(file, System.nanoTime());
    } else if (type == EventType.TABLE_DISCOVERED) {
      discoveredKeys.add(ByteBuffer.wrap(record.key()));
    } else if (type == EventType.GAP_DETECTED || type == EventType.TABLE_FAILED) {
      trouble = new String(record.value(), StandardCharsets.UTF_8);
    }
    counts.merge(type, 1L, Long::sum);
  }

  private static List<TopicPartition> partitions(KafkaConsumer<?, ?> consumer, String topic) {
    return consumer.partitionsFor(topic).stream()
        .map(each -> new TopicPartition(topic, each.partition()))
        .toList();
  }

  private static KafkaConsumer<byte[], byte[]> consumer(String brokers) {
    return new KafkaConsumer<>(
        Map.of(
            "bootstrap.servers",
            brokers,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            "false"),
        new ByteArrayDeserializer(),
        new ByteArrayDeserializer());
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    thread.join();
    offsets.close();
  }
}
