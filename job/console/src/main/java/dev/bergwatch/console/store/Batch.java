package dev.bergwatch.console.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Records, parsed. That is done before their transaction opens.
 *
 * @param skipped how many were neither events nor OpenLineage runs
 */
record Batch(List<Incoming> events, List<Run> runs, long skipped) {
  /** An OpenLineage event, which names its table only in its key. */
  record Run(String table, JsonNode json, long sentMs) {}

  static Batch of(List<Received> records, Masking masking) {
    List<Incoming> events = new ArrayList<>();
    List<Run> runs = new ArrayList<>();
    long skipped = 0;
    for (Received record : records) {
      if (record.topic() == Topic.LINEAGE) {
        JsonNode run = Incoming.tree(record);
        if (!run.has("eventTime")) {
          skipped++;
        } else if (LineageRows.hasOutput(run)) {
          runs.add(new Run(Sql.key(record.key()), run, record.sentMs()));
        }
      } else {
        Optional<Incoming> event = Incoming.of(record, masking);
        skipped += event.isEmpty() ? 1 : 0;
        event.filter(Batch::isKept).ifPresent(events::add);
      }
    }
    return new Batch(events, runs, skipped);
  }

  Set<String> tableNames() {
    Set<String> names = new HashSet<>(Lists.transform(runs, Run::table));
    for (Incoming event : events) {
      names.add(event.name());
      if (event.known() == EventType.TABLE_RENAMED) {
        names.add(event.nameOf(event.text("old_name")));
      }
    }
    return names;
  }

  /** The watchdog's alerts are heartbeats by another name. */
  private static boolean isKept(Incoming event) {
    EventType type = event.known();
    return (type == null || !type.fileLevel()) && !event.data().has("expires_at");
  }
}
