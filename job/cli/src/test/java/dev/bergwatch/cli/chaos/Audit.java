package dev.bergwatch.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.kafka.Delivery;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Holds the topics to the promise of their delivery mode. */
record Audit(KafkaSettings kafka) {

  /** No writer causes these: they tell of the outages. */
  private static final Set<EventType> OF_OUTAGES =
      Set.of(EventType.HEARTBEAT, EventType.TABLE_FAILED, EventType.TABLE_RECOVERED);

  /** Returns a summary. A repeat under another id shows as an event that the ledger lacks. */
  String against(Ledger ledger) {
    List<String> summary = new ArrayList<>(List.of(ledger.versions() + " versions"));
    long published = 0;
    for (Topic topic : List.of(Topic.FILES, Topic.CHANGES)) {
      List<String> records = read(topic);
      Map<String, ChangeEvent> firsts = new LinkedHashMap<>();
      int repeats = 0;
      for (String json : records) {
        ChangeEvent event = ChangeEvent.parse(json.getBytes(StandardCharsets.UTF_8));
        ChangeEvent first = firsts.putIfAbsent(event.id(), event);
        if (first != null) {
          repeats++;
          if (!OF_OUTAGES.contains(event.type())) {
            assertThat(event).as("a repeat").isEqualTo(first);
          }
        }
      }
      List<ChangeEvent> events =
          firsts.values().stream().filter(event -> !OF_OUTAGES.contains(event.type())).toList();
      ledger.assertMatches(events, topic);
      if (kafka.delivery() == Delivery.EXACTLY_ONCE) {
        assertThat(repeats).as("repeats in %s", topic.label()).isZero();
      }
      published =
          events.stream().filter(event -> event.type() == EventType.SNAPSHOT_PUBLISHED).count();
      summary.add(
          "%s has %d events and %d repeats".formatted(topic.label(), events.size(), repeats));
    }
    summary.add(derivedFeeds(published));
    return String.join("; ", summary);
  }

  private String derivedFeeds(long snapshotsPublished) {
    List<String> runs = values(Topic.LINEAGE, "/run/runId");
    List<String> alerts = values(Topic.ALERTS, "/id");
    List<String> requests = values(Topic.MAINTENANCE, "/id");
    assertThat((long) Set.copyOf(runs).size())
        .as("lineage runs")
        .isGreaterThanOrEqualTo(snapshotsPublished);
    if (kafka.delivery() == Delivery.EXACTLY_ONCE) {
      Stream.of(runs, alerts, requests).forEach(ids -> assertThat(ids).doesNotHaveDuplicates());
    }
    return "%d lineage, %d alert and %d maintenance records"
        .formatted(runs.size(), alerts.size(), requests.size());
  }

  private List<String> values(Topic topic, String pointer) {
    return read(topic).stream()
        .map(json -> EventJson.tree(json).requiredAt(pointer).asText())
        .toList();
  }

  private List<String> read(Topic topic) {
    try (TopicReader reader = new TopicReader(kafka, topic)) {
      return reader.records().stream().map(ConsumerRecord::value).toList();
    }
  }
}
