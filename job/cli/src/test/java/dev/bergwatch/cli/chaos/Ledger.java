package dev.bergwatch.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * What the writers did, as the events that must follow. Each is a line of text: its type and what
 * tells it from others. It is kept from Iceberg's API alone.
 */
public final class Ledger {
  private final Map<String, List<String>> byTable = new TreeMap<>();

  public void created(TestTable table) {
    version(table, List.of("baseline"));
  }

  public void propertySet(TestTable table, String key, @Nullable String value) {
    version(table, List.of("property.changed " + key + " " + value));
  }

  public void schemaChanged(TestTable table) {
    version(table, List.of("schema.changed " + table.table().schema().schemaId()));
  }

  public void rolledBack(TestTable table) {
    version(table, List.of("ref.changed " + table.snapshotId()));
  }

  /** The table's newest snapshot, which touched one partition. */
  public void committed(TestTable table, List<DataFile> added, List<DataFile> removed) {
    Snapshot snapshot = table.table().currentSnapshot();
    long id = snapshot.snapshotId();
    List<String> facts = new ArrayList<>(List.of("snapshot.added " + id));
    for (ManifestFile manifest : snapshot.allManifests(table.table().io())) {
      if (manifest.snapshotId() == id) {
        facts.add("manifest.added " + id + " " + manifest.path());
      }
    }
    added.forEach(file -> facts.add("file.added " + id + " " + file.location()));
    removed.forEach(file -> facts.add("file.removed " + id + " " + file.location()));
    Stream.of("snapshot.completed", "partition.published", "snapshot.published", "ref.changed")
        .forEach(type -> facts.add(type + " " + id));
    version(table, facts);
  }

  /** Asserts that these events are exactly those of the ledger, in order for each table. */
  public synchronized void assertMatches(List<ChangeEvent> events, Topic topic) {
    Map<String, List<String>> seen = new TreeMap<>();
    for (ChangeEvent event : events) {
      seen.computeIfAbsent(event.subject(), name -> new ArrayList<>()).add(factOf(event));
    }
    assertThat(seen.keySet()).as("the tables in %s", topic.label()).isEqualTo(byTable.keySet());
    byTable.forEach(
        (table, facts) -> {
          List<String> due =
              ordered(
                  facts.stream().filter(fact -> topic == Topic.FILES || !fileLevel(fact)).toList());
          List<String> got = ordered(seen.get(table));
          int same = Arrays.mismatch(due.toArray(), got.toArray());
          if (same >= 0) {
            assertThat(excerpt(got, same))
                .as("%s in %s, around event %d of %d", table, topic.label(), same, due.size())
                .isEqualTo(excerpt(due, same));
          }
        });
  }

  public synchronized int versions() {
    return (int)
        byTable.values().stream()
            .flatMap(List::stream)
            .filter(fact -> fact.startsWith("version."))
            .count();
  }

  private synchronized void version(TestTable table, List<String> facts) {
    List<String> all = byTable.computeIfAbsent(table.id().toString(), name -> new ArrayList<>());
    all.addAll(facts);
    all.add("version.completed " + table.metadataFile());
  }

  private static String factOf(ChangeEvent event) {
    JsonNode data = EventJson.mapper().valueToTree(event.data());
    List<String> fields =
        switch (event.type()) {
          case PROPERTY_CHANGED -> List.of("key", "new");
          case SCHEMA_CHANGED -> List.of("new_schema_id");
          case REF_CHANGED -> List.of("new_snapshot_id");
          case MANIFEST_ADDED, FILE_ADDED, FILE_REMOVED -> List.of("snapshot_id", "path");
          case GAP_DETECTED -> List.of("reason", "detail");
          default -> List.of("snapshot_id");
        };
    return switch (event.type()) {
      case TABLE_DISCOVERED, TABLE_CREATED -> "baseline";
      case VERSION_COMPLETED -> "version.completed " + event.metadataFile();
      default ->
          fields.stream()
              .map(field -> data.path(field).asText())
              .collect(Collectors.joining(" ", event.type().shortName() + " ", ""));
    };
  }

  /** The order of manifests and files within one snapshot is not promised. */
  private static List<String> ordered(List<String> facts) {
    List<String> ordered = new ArrayList<>(facts);
    int start = 0;
    for (int at = 0; at <= ordered.size(); at++) {
      if (at == ordered.size() || !fileLevel(ordered.get(at))) {
        Collections.sort(ordered.subList(start, at));
        start = at + 1;
      }
    }
    return ordered;
  }

  private static boolean fileLevel(String fact) {
    return fact.startsWith("file.") || fact.startsWith("manifest.");
  }

  private static List<String> excerpt(List<String> facts, int around) {
    return facts.subList(Math.max(0, around - 2), Math.min(facts.size(), around + 4));
  }
}
