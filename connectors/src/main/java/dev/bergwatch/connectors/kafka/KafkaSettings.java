package dev.bergwatch.connectors.kafka;

import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.connectors.storage.SetupException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/**
 * Where and how events are sent.
 *
 * @param client Kafka's own client properties, with their secret references unresolved
 * @param transactionTimeout under exactly-once; at most the broker's {@code
 *     transaction.max.timeout.ms}. A {@code transaction.timeout.ms} among the client properties
 *     takes its place
 * @param transactionalIdPrefix under exactly-once; stable across runs and unique to this job
 */
public record KafkaSettings(
    Map<String, String> client,
    Delivery delivery,
    Duration transactionTimeout,
    String transactionalIdPrefix,
    Topics topics)
    implements Serializable {

  /** The longest that a broker accepts unless it is told otherwise. */
  public static final Duration DEFAULT_TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

  private static final int MAX_FETCH_BYTES = 4 << 20;

  public KafkaSettings {
    client = Map.copyOf(client);
    String ownTimeout = client.getOrDefault("transaction.timeout.ms", "").strip();
    if (ownTimeout.matches("\\d{1,10}")) {
      transactionTimeout = Duration.ofMillis(Long.parseLong(ownTimeout));
    }
  }

  /** The defaults, for a broker that needs no credentials. */
  public static KafkaSettings of(String bootstrapServers) {
    return new KafkaSettings(
        Map.of("bootstrap.servers", bootstrapServers),
        Delivery.AT_LEAST_ONCE,
        DEFAULT_TRANSACTION_TIMEOUT,
        defaultTransactionalIdPrefix(Topics.DEFAULT),
        Topics.DEFAULT);
  }

  /** Follows the topics, so that two jobs with topics of their own do not fence each other. */
  public static String defaultTransactionalIdPrefix(Topics topics) {
    return topics.nameOf(Topic.FILES);
  }

  /** As configured: it may be a reference. */
  public String bootstrapServers() {
    return client.getOrDefault("bootstrap.servers", "");
  }

  /** Properties for any Kafka client, which resolves the references in them as it is created. */
  public Properties clientProperties() {
    Properties properties = new Properties();
    properties.putAll(client);
    SecretProvider.registerIn(properties);
    return properties;
  }

  /** For a consumer of the job's own, which joins no group: its position is in the checkpoint. */
  public Properties consumerProperties() {
    Properties properties = clientProperties();
    // The section is written for producers, and may be shared with the user's own consumers.
    properties
        .keySet()
        .removeIf(key -> key.toString().matches("group\\..*|client\\.id|interceptor\\.classes"));
    properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
    properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
    // For a position that retention has overtaken.
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    properties.put(ConsumerConfig.FETCH_MIN_BYTES_CONFIG, "1");
    properties.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, "" + MAX_FETCH_BYTES);
    return properties;
  }

  /** A transaction stays open until the next checkpoint completes, and must not time out first. */
  public void requireTimeFor(Duration checkpointInterval) {
    if (delivery == Delivery.EXACTLY_ONCE
        && transactionTimeout.compareTo(checkpointInterval.multipliedBy(2)) < 0) {
      throw new SetupException(
          "With a checkpoint every %d ms, transactions that time out after %d ms would lose events"
              .formatted(checkpointInterval.toMillis(), transactionTimeout.toMillis()),
          "Make kafka.transaction-timeout at least twice the checkpoint interval");
    }
  }

  /** A numeric client property. One that is no number is left for Kafka's client to refuse. */
  long number(String key, long otherwise) {
    String text = Secrets.resolve(client.getOrDefault(key, "")).strip();
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : otherwise;
  }

  /** Leaves out the client properties, in case someone has written a password there. */
  @Override
  public String toString() {
    return "KafkaSettings[%s, %s, %s]".formatted(bootstrapServers(), delivery, topics);
  }
}
