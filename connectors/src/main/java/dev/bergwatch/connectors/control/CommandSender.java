package dev.bergwatch.connectors.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.kafka.KafkaCluster;
import dev.bergwatch.connectors.kafka.KafkaProblems;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.storage.SetupException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes commands to the control topic. Every method fails with {@link SetupException}. */
public final class CommandSender implements AutoCloseable {
  /** One key, so that commands keep their order in a topic of several partitions. */
  private static final byte[] KEY = "bergwatch.command".getBytes(UTF_8);

  private static final int WAIT_MS = 10_000;

  private final KafkaSettings kafka;
  private final String topic;
  private final KafkaProducer<byte[], byte[]> producer;

  /** The topic must exist: without it no job is listening, and a broker might create it unasked. */
  public CommandSender(KafkaSettings kafka) {
    this.kafka = kafka;
    this.topic = kafka.topics().nameOf(Topic.CONTROL);
    try (KafkaCluster cluster = KafkaCluster.connect(kafka)) {
      if (!cluster.missingTopics(List.of(Topic.CONTROL)).isEmpty()) {
        throw new SetupException(
            "Kafka has no topic " + topic + ", so no job takes commands",
            "Start the job, or create the topic if the job may not");
      }
    }
    try {
      producer =
          new KafkaProducer<>(
              properties(kafka), new ByteArraySerializer(), new ByteArraySerializer());
    } catch (KafkaException e) {
      throw KafkaProblems.explain("write to " + topic, e);
    }
  }

  /**
   * Asks the job for the present state of every table. It waits for the broker, not for the job.
   *
   * @return the {@code command_id} that the job's {@code command.completed} will have
   */
  public static String describe(KafkaSettings kafka, String requestedBy, InstantSource clock) {
    Command command = new Command.Sender(requestedBy, clock.millis()).describe();
    try (CommandSender sender = new CommandSender(kafka)) {
      sender.send(command);
    }
    return command.id();
  }

  /** Returns once the broker has the command. */
  public void send(Command command) {
    byte[] json = command.replyingTo(kafka.topics().nameOf(Topic.CHANGES)).toJson();
    try {
      producer.send(new ProducerRecord<>(topic, KEY, json)).get();
    } catch (ExecutionException | KafkaException e) {
      throw KafkaProblems.explain("write to " + topic, e);
    } catch (InterruptedException e) {
      throw Threads.interrupted();
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private static Properties properties(KafkaSettings kafka) {
    Properties properties = kafka.clientProperties();
    // The section tunes the job's producers, which may wait for minutes and use transactions.
    properties.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
    properties.put(ProducerConfig.ACKS_CONFIG, "all");
    properties.put(ProducerConfig.LINGER_MS_CONFIG, "0");
    properties.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, "" + WAIT_MS);
    properties.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, "" + WAIT_MS);
    properties.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, "" + 2 * WAIT_MS);
    return properties;
  }
}
