package dev.bergwatch.connectors.control;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.control.CommandSource.Batch;
import dev.bergwatch.connectors.kafka.KafkaCluster;
import dev.bergwatch.connectors.kafka.KafkaProblems;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.model.event.Event;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads commands from every partition of the control topic, which it creates if it may. */
final class CommandTopic implements CommandSource {
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(10);
  private static final Duration POLL_WAIT = Duration.ofMillis(200);

  /** Between two looks at the partitions, which also show that the topic is still there. */
  private static final long LOOK_MS = 30_000;

  /** Of junk, so that a read ends. */
  private static final int MAX_SKIPPED = 100_000;

  private final KafkaSettings kafka;
  private final String topic;
  private final InstantSource clock;

  /** Where each partition ended when it was assigned. */
  private Map<TopicPartition, Long> ends = Map.of();

  /** Those that were new to the job. Up to their ends, only a record's time shows if it is ours. */
  private Set<TopicPartition> unknown = Set.of();

  private long nextLookMs;
  private volatile @Nullable KafkaConsumer<byte[], byte[]> consumer;
  private volatile boolean closed;

  CommandTopic(KafkaSettings kafka, InstantSource clock) {
    this.kafka = kafka;
    this.topic = kafka.topics().nameOf(Topic.CONTROL);
    this.clock = clock;
  }

  @Override
  public String name() {
    return "the topic " + topic;
  }

  @Override
  public synchronized Batch read(Position from) {
    try {
      KafkaConsumer<byte[], byte[]> client = connected();
      if (clock.millis() >= nextLookMs) {
        assign(client, from);
        nextLookMs = clock.millis() + LOOK_MS;
      }
      return poll(client, from);
    } catch (RuntimeException | OutOfMemoryError e) {
      // A Kafka client runs out of memory when it takes a TLS greeting for a length.
      disconnect();
      throw KafkaProblems.explain("read the topic " + topic, e);
    }
  }

  /** The answer is in the {@code changes} topic, and the offset in the checkpoint. */
  @Override
  public void settle(String commandId, @Nullable Event answer) {}

  @Override
  public void close() {
    closed = true;
    Optional.ofNullable(consumer).ifPresent(KafkaConsumer::wakeup);
    disconnect();
  }

  private Batch poll(KafkaConsumer<byte[], byte[]> client, Position from) {
    String replyTo = kafka.topics().nameOf(Topic.CHANGES);
    List<Command> commands = new ArrayList<>();
    int junk = 0;
    int seen = 0;
    ConsumerRecords<byte[], byte[]> records;
    do {
      records = client.poll(POLL_WAIT);
      seen += records.count();
      for (ConsumerRecord<byte[], byte[]> record : records) {
        Command command = Command.parse(record.value()).orElse(null);
        if (command == null) {
          junk++;
        } else if (!isStale(record, from)
            && (command.replyTo() == null || command.replyTo().equals(replyTo))) {
          commands.add(command);
        }
      }
    } while (commands.isEmpty() && !records.isEmpty() && seen < MAX_SKIPPED);
    Map<String, Long> offsets = new TreeMap<>();
    boolean drained = true;
    for (Map.Entry<TopicPartition, Long> end : ends.entrySet()) {
      long offset = client.position(end.getKey(), ANSWER_WAIT);
      offsets.put(keyOf(end.getKey()), offset);
      drained &= offset >= end.getValue();
    }
    return new Batch(commands, new Position(name(), from.sinceMs(), offsets), junk, drained);
  }

  private boolean isStale(ConsumerRecord<?, ?> record, Position from) {
    TopicPartition partition = new TopicPartition(topic, record.partition());
    return unknown.contains(partition)
        && record.offset() < requireNonNull(ends.get(partition))
        && (record.timestamp() < from.sinceMs() || record.timestamp() > clock.millis());
  }

  private void assign(KafkaConsumer<byte[], byte[]> client, Position from) {
    Set<TopicPartition> partitions =
        client.partitionsFor(topic, ANSWER_WAIT).stream()
            .map(partition -> new TopicPartition(topic, partition.partition()))
            .collect(Collectors.toSet());
    if (partitions.isEmpty()) {
      throw new SetupException("The topic " + topic + " does not exist", "Create it");
    }
    if (partitions.equals(client.assignment())) {
      return;
    }
    client.assign(partitions);
    ends = client.endOffsets(partitions, ANSWER_WAIT);
    unknown =
        partitions.stream()
            .filter(
                // An offset past the end is of an earlier topic of this name.
                each ->
                    from.offsets().getOrDefault(keyOf(each), Long.MAX_VALUE)
                        > requireNonNull(ends.get(each)))
            .collect(Collectors.toSet());
    Map<TopicPartition, OffsetAndTimestamp> firsts =
        client.offsetsForTimes(
            unknown.stream().collect(Collectors.toMap(each -> each, each -> from.sinceMs())),
            ANSWER_WAIT);
    ends.forEach(
        (partition, end) -> {
          OffsetAndTimestamp first = firsts.get(partition);
          client.seek(
              partition,
              unknown.contains(partition)
                  ? first == null ? end : first.offset()
                  : requireNonNull(from.offsets().get(keyOf(partition))));
        });
  }

  private KafkaConsumer<byte[], byte[]> connected() {
    KafkaConsumer<byte[], byte[]> client = consumer;
    if (closed) {
      throw new CancellationException("The job has ended");
    }
    if (client == null) {
      try (KafkaCluster cluster = KafkaCluster.connect(kafka)) {
        cluster.ensureTopics(List.of(Topic.CONTROL));
      }
      Properties properties = kafka.consumerProperties();
      properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "" + MAX_PER_READ);
      client =
          new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
      consumer = client;
      nextLookMs = 0;
    }
    return client;
  }

  private synchronized void disconnect() {
    KafkaConsumer<byte[], byte[]> client = consumer;
    consumer = null;
    if (client != null) {
      // An interrupted thread could not close it, and its threads would outlive the job.
      boolean interrupted = Thread.interrupted();
      client.close(CloseOptions.timeout(Duration.ZERO));
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static String keyOf(TopicPartition partition) {
    return Integer.toString(partition.partition());
  }
}
