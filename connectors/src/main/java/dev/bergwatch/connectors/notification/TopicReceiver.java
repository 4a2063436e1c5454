package dev.bergwatch.connectors.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bergwatch.connectors.kafka.KafkaProblems;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.storage.SetupException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Reads every partition of a topic, in no consumer group: the position is in Flink's checkpoint.
 */
final class TopicReceiver implements Receiver {
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(10);

  /** A poll returns as soon as a record comes. */
  private static final Duration POLL_WAIT = Duration.ofSeconds(1);

  /** Between two looks for new partitions, which also show whether the brokers are there. */
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(10);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final String topic;
  private final TopicPosition position;
  private long nextLookNanos = System.nanoTime();

  TopicReceiver(KafkaSettings kafka, String topic, TopicPosition position) {
    this.topic = topic;
    this.position = position;
    try {
      consumer =
          new KafkaConsumer<>(
              properties(kafka), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    } catch (RuntimeException e) {
      throw KafkaProblems.explain("connect to Kafka at " + kafka.bootstrapServers(), e);
    }
  }

  /** Asks for the partitions and their ends, and reads nothing. */
  Map<TopicPartition, Long> ends() {
    try {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic, ANSWER_WAIT).stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .toList();
      if (partitions.isEmpty()) {
        position.advance(Map.of());
        throw new SetupException(
            "The topic " + topic + " does not exist", "Create it, or correct the source's topic");
      }
      return consumer.endOffsets(partitions, ANSWER_WAIT);
    } catch (KafkaException e) {
      throw KafkaProblems.explain("look up the topic " + topic, e);
    }
  }

  @Override
  public void receive(Inbox inbox) {
    if (System.nanoTime() - nextLookNanos >= 0) {
      assign(ends());
      nextLookNanos = System.nanoTime() + LOOK_INTERVAL.toNanos();
    }
    Map<Integer, Long> next = new HashMap<>();
    try {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL_WAIT)) {
        inbox.accept(message(record));
        next.put(record.partition(), record.offset() + 1);
      }
    } catch (KafkaException e) {
      throw KafkaProblems.explain("read the topic " + topic, e);
    }
    position.advance(next);
  }

  @Override
  public void abort() {
    consumer.wakeup();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void assign(Map<TopicPartition, Long> ends) {
    if (ends.keySet().equals(consumer.assignment())) {
      return;
    }
    consumer.assign(ends.keySet());
    Map<Integer, Long> starts = new HashMap<>();
    ends.forEach(
        (partition, end) -> {
          long start = position.start(partition.partition(), end);
          consumer.seek(partition, start);
          starts.put(partition.partition(), start);
        });
    position.advance(starts);
  }

  private static Message message(ConsumerRecord<byte[], byte[]> record) {
    return new Message(
        record.value() == null ? new byte[0] : record.value(),
        name -> {
          for (Header header : record.headers()) {
            if (header.key().equalsIgnoreCase(name) && header.value() != null) {
              return new String(header.value(), UTF_8);
            }
          }
          return null;
        });
  }

  private static Properties properties(KafkaSettings kafka) {
    Properties properties = kafka.consumerProperties();
    properties.put(ConsumerConfig.METADATA_MAX_AGE_CONFIG, "" + LOOK_INTERVAL.toMillis());
    return properties;
  }
}
