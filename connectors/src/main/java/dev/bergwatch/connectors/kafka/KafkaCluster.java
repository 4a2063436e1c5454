package dev.bergwatch.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.SetupException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the brokers say about themselves and our topics. Fails with {@link SetupException}. */
public final class KafkaCluster implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaCluster.class);

  /** For someone who is waiting at a terminal. */
  private static final Duration SHORT_WAIT = Duration.ofSeconds(10);

  private final Admin admin;
  private final KafkaSettings settings;
  private final Duration wait;

  private KafkaCluster(Admin admin, KafkaSettings settings, Duration wait) {
    this.admin = admin;
    this.settings = settings;
    this.wait = wait;
  }

  /** Returns once a broker has answered, within ten seconds or {@code default.api.timeout.ms}. */
  public static KafkaCluster connect(KafkaSettings settings) {
    return connect(settings, SHORT_WAIT);
  }

  static KafkaCluster connect(KafkaSettings settings, Duration defaultWait) {
    Duration wait =
        Duration.ofMillis(settings.number("default.api.timeout.ms", defaultWait.toMillis()));
    KafkaCluster cluster;
    try {
      cluster = new KafkaCluster(Admin.create(settings.clientProperties()), settings, wait);
    } catch (RuntimeException e) {
      throw KafkaProblems.explain("connect to Kafka at " + settings.bootstrapServers(), e);
    }
    try {
      cluster.brokers();
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  /** How many brokers are up. */
  public int brokers() {
    try {
      return answer(admin.describeCluster().nodes()).size();
    } catch (KafkaException e) {
      throw KafkaProblems.explain("reach Kafka at " + settings.bootstrapServers(), e);
    }
  }

  /** The names of those topics that do not exist. */
  public List<String> missingTopics(Collection<Topic> topics) {
    return topics.stream().map(settings.topics()::nameOf).filter(name -> !exists(name)).toList();
  }

  /** Creates the missing topics, or fails if the settings or the broker do not allow it. */
  public void ensureTopics(Collection<Topic> topics) {
    for (Topic topic : topics) {
      String name = settings.topics().nameOf(topic);
      if (exists(name)) {
        continue;
      }
      if (!settings.topics().create()) {
        throw new SetupException(
            "The topic " + name + " does not exist",
            "Create it, or set kafka.topics.create to true");
      }
      create(name, topic == Topic.CONTROL ? 1 : settings.topics().partitions());
    }
  }

  /** The topic's {@code max.message.bytes}, unless the broker will not tell. */
  OptionalInt maxMessageBytes(Topic topic) {
    ConfigResource resource =
        new ConfigResource(ConfigResource.Type.TOPIC, settings.topics().nameOf(topic));
    try {
      ConfigEntry limit =
          requireNonNull(answer(admin.describeConfigs(List.of(resource)).all()).get(resource))
              .get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
      return limit == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(limit.value()));
    } catch (ApiException e) {
      LOG.debug("Cannot read the settings of {}: {}", resource.name(), Failures.describe(e));
      return OptionalInt.empty();
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private boolean exists(String name) {
    try {
      answer(admin.describeTopics(List.of(name)).allTopicNames());
      return true;
    } catch (UnknownTopicOrPartitionException e) {
      return false;
    } catch (KafkaException e) {
      throw KafkaProblems.explain("look up the topic " + name, e);
    }
  }

  private void create(String name, int partitions) {
    Topics topics = settings.topics();
    NewTopic topic =
        new NewTopic(
            name,
            Optional.of(partitions),
            Optional.ofNullable(topics.replication()).map(Integer::shortValue));
    Duration retention = topics.retention();
    if (retention != null) {
      topic.configs(Map.of(TopicConfig.RETENTION_MS_CONFIG, Long.toString(retention.toMillis())));
    }
    try {
      answer(admin.createTopics(List.of(topic)).all());
      LOG.info("Created the topic {} with {} partitions", name, partitions);
    } catch (TopicExistsException e) {
      LOG.debug("Another writer has just created {}", name);
    } catch (KafkaException e) {
      throw KafkaProblems.explain("create the topic " + name, e);
    }
  }

  private <T> T answer(KafkaFuture<T> request) {
    try {
      return request.get(wait.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
    } catch (java.util.concurrent.TimeoutException e) {
      throw new TimeoutException(e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
