package dev.bergwatch.job.config;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.connectors.kafka.Delivery;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.kafka.Topics;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/** The {@code kafka} section: keys with a dot are Kafka's own, the others ours. */
final class KafkaSection {
  private static final String SERVERS = "bootstrap.servers";

  private static final List<String> OURS =
      List.of(
          "key.serializer", "value.serializer", "transactional.id", "group.id", "isolation.level");

  private KafkaSection() {}

  static @Nullable KafkaSettings read(Section kafka) {
    Map<String, String> client =
        kafka.properties(key -> key.contains(".") && !key.startsWith("topics."));
    Topics topics = topics(kafka.section("topics"));
    KafkaSettings settings =
        new KafkaSettings(
            client,
            kafka.choice("delivery", Delivery.AT_LEAST_ONCE),
            kafka.interval("transaction-timeout", KafkaSettings.DEFAULT_TRANSACTION_TIMEOUT),
            kafka.text(
                "transactional-id-prefix", KafkaSettings.defaultTransactionalIdPrefix(topics)),
            topics);
    if (kafka.present()) {
      checkServers(kafka, settings.bootstrapServers());
      checkEffects(kafka, settings);
    }
    return kafka.present() ? settings : null;
  }

  private static void checkEffects(Section kafka, KafkaSettings settings) {
    if (settings.delivery() != Delivery.EXACTLY_ONCE) {
      kafka.noEffectOf(
          List.of("transaction-timeout", "transactional-id-prefix"),
          "only exactly-once delivery has transactions. Set kafka.delivery, or remove it.");
    }
    if (!settings.topics().create()) {
      kafka
          .section("topics")
          .noEffectOf(
              List.of("partitions", "replication", "retention"),
              "it is for the topics that the job creates, and create is false. Remove it.");
    }
    kafka.noEffectOf(OURS, "the job sets this itself. Remove it.");
    List<String> known =
        Stream.of(
                ProducerConfig.configNames(),
                ConsumerConfig.configNames(),
                AdminClientConfig.configNames())
            .flatMap(Set::stream)
            .distinct()
            .sorted()
            .toList();
    for (String key : settings.client().keySet()) {
      if (!known.contains(key) && !key.startsWith("config.providers.")) {
        kafka.noEffect(
            key,
            "Kafka's clients have no such setting, unless a plugin reads it. "
                + Spelling.didYouMean(key, known, "Check its name."));
      }
    }
  }

  private static void checkServers(Section kafka, String servers) {
    if (!kafka.has(SERVERS)) {
      kafka.problem(
          SERVERS + " is missing. Add it, or remove the section to send events to stdout.");
    } else if (!servers.contains("${")
        && !Stream.of(servers.split(",", -1))
            .allMatch(server -> server.strip().matches("\\S+:\\d{1,5}"))) {
      kafka.problem(SERVERS, "expected host:port, or several with commas between them.");
    }
  }

  private static Topics topics(Section section) {
    Topics usual = Topics.DEFAULT;
    String prefix = section.text("prefix", usual.prefix());
    Map<Topic, String> names = new EnumMap<>(Topic.class);
    for (Topic topic : Topic.values()) {
      String name = section.optionalText(topic.label());
      if (name != null) {
        names.put(topic, name);
      }
    }
    Topics topics =
        new Topics(
            prefix,
            names,
            section.flag("create", usual.create()),
            section.integer("partitions", usual.partitions(), 1, 10_000),
            section.optional("replication", text -> (int) Values.whole(text, 1, 100)),
            section.optional("retention", Values::interval));
    Map<String, Topic> taken = new HashMap<>();
    for (Topic topic : Topic.values()) {
      Topic other = taken.put(topics.nameOf(topic), topic);
      if (!Topics.isLegalName(topics.nameOf(topic))) {
        section.problem(
            names.containsKey(topic) ? topic.label() : "prefix",
            "a topic's name has at most 249 letters, digits, dots, _ and -.");
      } else if (other != null) {
        section.problem(
            "%s and %s have the same name. Give each feed its own topic."
                .formatted(other.label(), topic.label()));
      }
    }
    return topics;
  }
}
