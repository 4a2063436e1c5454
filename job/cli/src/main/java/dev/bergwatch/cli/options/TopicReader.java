package dev.bergwatch.cli.options;

import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.connectors.kafka.KafkaCluster;
import dev.bergwatch.connectors.kafka.KafkaProblems;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads committed records of the job's topics. It joins no group and leaves no trace. */
public final class TopicReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration LONGEST_STALL = Duration.ofSeconds(30);

  private final KafkaConsumer<String, byte[]> consumer;
  private final List<String> topics;

  /** One record. */
  @SuppressWarnings("ArrayRecordComponent") // Only passed along, never compared.
  public record Sent(String key, byte[] json, long timeMs) {}

  private TopicReader(KafkaConsumer<String, byte[]> consumer, List<String> topics) {
    this.consumer = consumer;
    this.topics = topics;
  }

  /** Opens those of the topics that exist, of which there must be one. */
  public static TopicReader open(KafkaSettings kafka, Collection<Topic> wanted) {
    List<String> names = new ArrayList<>(wanted.stream().map(kafka.topics()::nameOf).toList());
    try (KafkaCluster cluster = KafkaCluster.connect(kafka)) {
      List<String> missing = cluster.missingTopics(wanted);
      names.removeAll(missing);
      if (names.isEmpty()) {
        throw CommandFailure.notFound(
            "Kafka has no topic " + String.join(" or ", missing) + ".",
            "Start the job first, or check kafka.topics.");
      }
    }
    Properties properties = kafka.clientProperties();
    properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
    properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
    properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, Long.toString(POLL.toMillis()));
    return new TopicReader(
        new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer()),
        names);
  }

  public List<String> topics() {
    return topics;
  }

  /**
   * Hands over batches until the handler returns false.
   *
   * @param since the earliest send time; null for what is sent from now on
   * @param follow false to stop at what had been sent when this call began
   */
  public void read(@Nullable Instant since, boolean follow, Predicate<List<Sent>> handler) {
    try {
      Map<TopicPartition, Long> ends = seek(since);
      long unread = unread(ends);
      Instant moved = Instant.now();
      while ((follow || unread > 0) && handler.test(inOrder(consumer.poll(POLL)))) {
        long before = unread;
        unread = follow ? 0 : unread(ends);
        if (follow || unread < before) {
          moved = Instant.now();
        } else if (moved.plus(LONGEST_STALL).isBefore(Instant.now())) {
          throw CommandFailure.failed(
              "kafka", "Kafka stopped sending records.", "Check that its brokers are up.");
        }
      }
    } catch (KafkaException e) {
      throw KafkaProblems.explain("read " + String.join(", ", topics), e);
    }
  }

  @Override
  public void close() {
    consumer.close();
  }

  private Map<TopicPartition, Long> seek(@Nullable Instant since) {
    List<TopicPartition> partitions =
        topics.stream()
            .flatMap(topic -> consumer.partitionsFor(topic).stream())
            .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
            .toList();
    consumer.assign(partitions);
    Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
    Map<TopicPartition, OffsetAndTimestamp> starts =
        since == null
            ? Map.of()
            : consumer.offsetsForTimes(
                partitions.stream()
                    .collect(
                        Collectors.toMap(each -> each, each -> Math.max(0, since.toEpochMilli()))));
    ends.forEach(
        (partition, end) -> {
          OffsetAndTimestamp start = starts.get(partition);
          consumer.seek(partition, start == null ? end : start.offset());
        });
    return ends;
  }

  private long unread(Map<TopicPartition, Long> ends) {
    return ends.entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - consumer.position(end.getKey())))
        .sum();
  }

  /** By send time across partitions, but never against the order within one. */
  private static List<Sent> inOrder(ConsumerRecords<String, byte[]> records) {
    List<Sent> batch = new ArrayList<>();
    for (TopicPartition partition : records.partitions()) {
      long timeMs = Long.MIN_VALUE;
      for (ConsumerRecord<String, byte[]> record : records.records(partition)) {
        timeMs = Math.max(timeMs, record.timestamp());
        if (record.value() != null) {
          batch.add(new Sent(Objects.requireNonNullElse(record.key(), ""), record.value(), timeMs));
        }
      }
    }
    batch.sort(Comparator.comparingLong(Sent::timeMs));
    return batch;
  }
}
