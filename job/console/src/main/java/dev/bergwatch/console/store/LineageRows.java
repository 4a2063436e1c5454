package dev.bergwatch.console.store;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Keeps which jobs write each table, and what they and views read. */
final class LineageRows {
  private final Map<Fact, Long> seenMs = new HashMap<>();

  private final Set<Long> replacedViews = new HashSet<>();

  private record Fact(long tableId, String role, String name) {}

  void add(TableRow table, LineageRun run) {
    run.datasets().forEach(name -> seenMs.put(new Fact(table.id, "dataset", name), run.sentMs()));
    run.inputs().forEach(name -> seenMs.put(new Fact(table.id, "input", name), run.sentMs()));
    if (run.job() != null) {
      seenMs.put(new Fact(table.id, "job", run.job()), run.sentMs());
    }
  }

  /** By name in lower case, as SQL finds them. */
  void replaceReads(TableRow view, Incoming event) {
    if (!replacedViews.add(view.id)) {
      seenMs.keySet().removeIf(fact -> fact.tableId() == view.id && fact.role().equals("reads"));
    }
    event
        .data()
        .path("inputs")
        .valueStream()
        .limit(LineageRun.MAX_NAMES)
        .map(input -> Sql.key(input.asText()).toLowerCase(Locale.ROOT))
        .forEach(name -> seenMs.put(new Fact(view.id, "reads", name), event.sentMs()));
  }

  /** A time is renewed once an hour, or every commit would write these rows again. */
  void flush(Handle handle) {
    PreparedBatch replaced =
        handle.prepareBatch("DELETE FROM lineage WHERE table_id = ? AND role = 'reads'");
    replacedViews.forEach(replaced::add);
    replaced.execute();
    PreparedBatch upsert =
        handle.prepareBatch(
            """
            INSERT INTO lineage VALUES (?, ?, ?, ?)
            ON CONFLICT (table_id, role, name) DO UPDATE SET seen_ms = excluded.seen_ms
            WHERE excluded.seen_ms > lineage.seen_ms + 3600000""");
    seenMs.forEach((fact, timeMs) -> upsert.add(fact.tableId(), fact.role(), fact.name(), timeMs));
    upsert.execute();
  }
}
