package dev.bergwatch.cli.testing;

import static org.awaitility.Awaitility.await;

import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads the committed records of one topic from its beginning, and keeps them. */
public final class TopicReader implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final KafkaConsumer<String, String> consumer;
  private final String topic;
  private final List<ConsumerRecord<String, String>> records = new ArrayList<>();

  public TopicReader(KafkaSettings settings, Topic topic) {
    Properties properties = settings.clientProperties();
    properties.putIfAbsent("isolation.level", "read_committed");
    properties.put("auto.offset.reset", "earliest");
    properties.put("allow.auto.create.topics", "false");
    properties.put("fetch.max.wait.ms", "50");
    this.consumer =
        new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer());
    this.topic = settings.topics().nameOf(topic);
  }

  /** Everything that the topic holds now. */
  public List<ConsumerRecord<String, String>> records() {
    if (consumer.assignment().isEmpty()) {
      consumer.assign(
          consumer.partitionsFor(topic).stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .toList());
    }
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    while (ends.entrySet().stream()
        .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
      consumer.poll(Duration.ofMillis(50)).forEach(records::add);
    }
    return List.copyOf(records);
  }

  /** The same as typed events, without heartbeats. */
  public List<ChangeEvent> events() {
    return records().stream()
        .map(record -> ChangeEvent.parse(record.value().getBytes(StandardCharsets.UTF_8)))
        .filter(event -> event.type() != EventType.HEARTBEAT)
        .toList();
  }

  /** Waits for so many records, of any kind. */
  public List<ConsumerRecord<String, String>> awaitRecords(int count) {
    return await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .until(this::records, all -> all.size() >= count);
  }

  /** Waits for so many events of a type, and returns those there are. */
  public List<ChangeEvent> awaitEvents(EventType type, int count) {
    return await(count + " of " + type.shortName())
        .atMost(PATIENCE)
        .pollInSameThread()
        .until(
            () -> events().stream().filter(event -> event.type() == type).toList(),
            found -> found.size() >= count);
  }

  @Override
  public void close() {
    consumer.close();
  }
}
