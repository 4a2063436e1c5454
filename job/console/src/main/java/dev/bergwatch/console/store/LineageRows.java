package dev.bergwatch.console.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Keeps, of OpenLineage events, which jobs write a table and what they read. */
final class LineageRows {
  private static final int MAX_INPUTS = 100;

  private final Map<Fact, Long> seenMs = new HashMap<>();

  private record Fact(long tableId, String role, String name) {}

  /** A quality check's run has the table as its input, and no output. */
  static boolean hasOutput(JsonNode run) {
    return run.path("outputs").has(0);
  }

  void add(TableRow table, JsonNode run, long sentMs) {
    JsonNode output = run.path("outputs").path(0);
    note(table, "dataset", nameOf(output), sentMs);
    Iterables.limit(output.at("/facets/symlinks/identifiers"), MAX_INPUTS)
        .forEach(symlink -> note(table, "dataset", nameOf(symlink), sentMs));
    if (!run.at("/job/facets/jobType/jobType").asText().equals("DDL")) {
      note(table, "job", run.at("/job/name").asText(), sentMs);
      Iterables.limit(run.path("inputs"), MAX_INPUTS)
          .forEach(input -> note(table, "input", nameOf(input), sentMs));
    }
  }

  void flush(Handle handle) {
    PreparedBatch upsert =
        handle.prepareBatch(
            """
            INSERT INTO lineage VALUES (?, ?, ?, ?)
            ON CONFLICT (table_id, role, name) DO UPDATE SET seen_ms = excluded.seen_ms""");
    seenMs.forEach((fact, timeMs) -> upsert.add(fact.tableId(), fact.role(), fact.name(), timeMs));
    upsert.execute();
  }

  private void note(TableRow table, String role, String name, long sentMs) {
    seenMs.put(new Fact(table.id, role, Sql.key(name)), sentMs);
  }

  private static String nameOf(JsonNode dataset) {
    return dataset.path("namespace").asText() + " " + dataset.path("name").asText();
  }
}
