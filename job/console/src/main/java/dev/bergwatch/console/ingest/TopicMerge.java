package dev.bergwatch.console.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.kafka.Topics;
import dev.bergwatch.console.store.Loss;
import dev.bergwatch.console.store.Position;
import dev.bergwatch.console.store.Received;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the job's topics as one stream, in the order in which their records were sent. A rename
 * moves a table to another partition, and its events under the old name must be stored first.
 *
 * <p>It joins no consumer group: its positions are in the database.
 */
final class TopicMerge implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TopicMerge.class);
  private static final List<Topic> TOPICS =
      List.of(Topic.CHANGES, Topic.ALERTS, Topic.MAINTENANCE, Topic.READINESS, Topic.LINEAGE);
  private static final Duration POLL = Duration.ofMillis(200);
  private static final int TIMEOUT_MS = 10_000;

  /** A transaction of many events costs much less for each than one of few. */
  private static final int BATCH_RECORDS = 20_000;

  private static final long BATCH_CHARACTERS = 16 << 20;

  /**
   * A partition is read only while less than this waits. One fetch adds at most 4 MB, compressed.
   */
  private static final int WAITING_BYTES = 512 << 10;

  private final Topics topics;
  private final Admin admin;
  private final KafkaConsumer<String, String> consumer;
  private final Map<TopicPartition, Partition> partitions = new LinkedHashMap<>();

  private record Partition(
      Topic topic, String topicId, Deque<ConsumerRecord<String, String>> waiting) {
    long nextSentMs() {
      return waiting.getFirst().timestamp();
    }

    boolean isFull() {
      return waiting.stream().mapToLong(record -> Math.max(1, record.serializedValueSize())).sum()
          >= WAITING_BYTES;
    }
  }

  TopicMerge(KafkaSettings kafka) {
    Properties properties = kafka.consumerProperties();
    properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    // Records that were deleted before they were read must not be skipped in silence.
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, Long.toString(POLL.toMillis()));
    properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "5000");
    properties.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, Integer.toString(TIMEOUT_MS));
    properties.put(ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG, Integer.toString(TIMEOUT_MS));
    this.topics = kafka.topics();
    this.consumer =
        new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer());
    this.admin = Admin.create(properties);
  }

  /** Goes to the stored positions. Returns what Kafka no longer has of the records after them. */
  Optional<Loss> seek(List<Position> stored) {
    partitions.putAll(describe());
    consumer.assign(partitions.keySet());
    Map<TopicPartition, Position> positions =
        Maps.uniqueIndex(stored, at -> new TopicPartition(at.topic(), at.partition()));
    Map<TopicPartition, Long> firsts = consumer.beginningOffsets(partitions.keySet());
    Map<TopicPartition, Long> ends = consumer.endOffsets(partitions.keySet());
    Set<Topic> lost = EnumSet.noneOf(Topic.class);
    partitions.forEach(
        (key, partition) -> {
          long first = requireNonNull(firsts.get(key));
          Position at = positions.get(key);
          long wanted = at == null ? 0 : at.nextOffset();
          boolean there =
              (at == null || at.topicId().equals(partition.topicId()))
                  && wanted >= first
                  && wanted <= requireNonNull(ends.get(key));
          consumer.seek(key, there ? wanted : first);
          if (!there) {
            lost.add(partition.topic());
          }
        });
    return lost.isEmpty() ? Optional.empty() : Optional.of(new Loss(lost, stored.isEmpty()));
  }

  boolean hasTopics() {
    return !partitions.isEmpty();
  }

  /** Whether the topics and their partitions are still those that it reads. It asks the broker. */
  boolean isCurrent() {
    return Maps.transformValues(describe(), Partition::topicId)
        .equals(Maps.transformValues(partitions, Partition::topicId));
  }

  /** The next records: as many as are at hand, or none after a short wait. */
  List<Received> poll() {
    List<Received> batch = new ArrayList<>();
    long characters = 0;
    while (true) {
      PriorityQueue<TopicPartition> ready =
          new PriorityQueue<>(Comparator.comparingLong(key -> partition(key).nextSentMs()));
      partitions.keySet().stream().filter(this::hasWaiting).forEach(ready::add);
      boolean ordered = partitions.keySet().stream().noneMatch(this::isAwaited);
      while (ordered && !ready.isEmpty()) {
        TopicPartition key = ready.remove();
        ConsumerRecord<String, String> record = partition(key).waiting().removeFirst();
        String json = requireNonNullElse(record.value(), "");
        batch.add(
            new Received(
                partition(key).topic(),
                requireNonNullElse(record.key(), ""),
                json,
                record.timestamp()));
        characters += json.length();
        if (batch.size() == BATCH_RECORDS || characters >= BATCH_CHARACTERS) {
          return batch;
        } else if (hasWaiting(key)) {
          ready.add(key);
        }
        ordered = !isAwaited(key);
      }
      if ((ordered && !batch.isEmpty()) || !fetch()) {
        return batch;
      }
    }
  }

  /** Where each partition stands after the records that {@link #poll} has returned. */
  List<Position> positions() {
    return partitions.entrySet().stream()
        .map(
            each -> {
              TopicPartition key = each.getKey();
              ConsumerRecord<String, String> next = each.getValue().waiting().peekFirst();
              return new Position(
                  key.topic(),
                  key.partition(),
                  each.getValue().topicId(),
                  next == null ? consumer.position(key) : next.offset());
            })
        .toList();
  }

  /** The records that {@link #poll} has yet to return, as of the last fetch. */
  long unread() {
    return partitions.keySet().stream()
        .mapToLong(key -> partition(key).waiting().size() + unfetched(key))
        .sum();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  /** Returns whether any record came. */
  private boolean fetch() {
    Map<Boolean, List<TopicPartition>> full =
        partitions.keySet().stream()
            .collect(Collectors.partitioningBy(key -> partition(key).isFull()));
    consumer.pause(full.get(true));
    consumer.resume(full.get(false));
    ConsumerRecords<String, String> records = consumer.poll(POLL);
    records.partitions().forEach(key -> partition(key).waiting().addAll(records.records(key)));
    return !records.isEmpty();
  }

  private boolean hasWaiting(TopicPartition key) {
    return !partition(key).waiting().isEmpty();
  }

  /** Whether it has a record that is not here yet, and may be the earliest of all. */
  private boolean isAwaited(TopicPartition key) {
    return !hasWaiting(key) && unfetched(key) > 0;
  }

  private long unfetched(TopicPartition key) {
    return consumer.currentLag(key).orElse(1);
  }

  private Partition partition(TopicPartition key) {
    return requireNonNull(partitions.get(key));
  }

  /** A feed that is off has no topic. */
  private Map<TopicPartition, Partition> describe() {
    Map<String, KafkaFuture<TopicDescription>> answers =
        admin.describeTopics(Lists.transform(TOPICS, topics::nameOf)).topicNameValues();
    Map<TopicPartition, Partition> found = new LinkedHashMap<>();
    for (Topic topic : TOPICS) {
      try {
        TopicDescription description =
            Threads.join(requireNonNull(answers.get(topics.nameOf(topic))));
        for (TopicPartitionInfo each : description.partitions()) {
          found.put(
              new TopicPartition(description.name(), each.partition()),
              new Partition(topic, description.topicId().toString(), new ArrayDeque<>()));
        }
      } catch (UnknownTopicOrPartitionException absent) {
        LOG.debug("There is no topic of {}", topic.label());
      }
    }
    return found;
  }
}
