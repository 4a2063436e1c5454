package dev.bergwatch.job.pipeline;

import dev.bergwatch.connectors.kafka.KafkaOutput;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.KeyedJson;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/** Where each feed ends: in its topic, on stdout when there is no Kafka, or nowhere. */
final class Outputs {
  private static final Set<Topic> PRINTED =
      Set.of(Topic.FILES, Topic.ALERTS, Topic.MAINTENANCE, Topic.READINESS);

  private final Config config;
  private final HostLink host;
  private final @Nullable KafkaOutput kafka;

  Outputs(Config config, HostLink host) {
    KafkaSettings settings = config.kafka();
    this.config = config;
    this.host = host;
    this.kafka = settings == null ? null : new KafkaOutput(settings);
  }

  void events(DataStream<Event> events, Topic topic) {
    send(events, topic, topic.label(), Pipeline.topics(config).contains(topic));
  }

  /** By a sink of their own: a union with the file events would unchain those from the source. */
  void footers(DataStream<Event> inspections) {
    send(inspections, Topic.FILES, "footers", config.footers().enabled());
  }

  /** By sinks of their own, for the same reason. */
  void attributions(DataStream<Event> attributions, boolean enabled) {
    send(attributions, Topic.CHANGES, "authors-changes", enabled);
    send(attributions, Topic.FILES, "authors-files", enabled);
  }

  /** The same. */
  void views(DataStream<Event> events) {
    send(events, Topic.CHANGES, "views-changes", config.views().enabled());
    send(events, Topic.FILES, "views-files", config.views().enabled());
  }

  void lineage(DataStream<KeyedJson> documents) {
    String name = Topic.LINEAGE.label();
    if (kafka != null && Pipeline.topics(config).contains(Topic.LINEAGE)) {
      kafka.sendDocuments(documents, Topic.LINEAGE, uid(name));
    } else {
      documents.sinkTo(StandInSink.discarding()).name(uid(name)).uid(uid(name));
    }
  }

  private void send(DataStream<Event> events, Topic topic, String name, boolean enabled) {
    if (kafka != null && enabled) {
      kafka.sendEvents(events, topic, uid(name));
    } else {
      boolean printed = enabled && PRINTED.contains(topic);
      events
          .sinkTo(printed ? StandInSink.printing(host) : StandInSink.discarding())
          .name(uid(name))
          .uid(uid(name));
    }
  }

  private static String uid(String feed) {
    return feed + "-out";
  }
}
