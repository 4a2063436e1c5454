package dev.bergwatch.console.store;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * Deletes what the console stored before a time. Events' own times do not count: a table's baseline
 * may be years old, and a writer's clock wrong. Live tables, open alerts and open requests stay.
 */
record Expiry(Handle handle, long beforeMs) {
  /** So that new events never wait long for the database. */
  private static final int ROWS_AT_ONCE = 5000;

  /** Returns whether more is left. */
  boolean run() {
    if (events() == ROWS_AT_ONCE) {
      return true;
    }
    handle.execute("DELETE FROM alerts WHERE state = 'PAST' AND ends_ms < ?", beforeMs);
    handle.execute("DELETE FROM requests WHERE open = FALSE AND resolved_ms < ?", beforeMs);
    new GainRows(handle).expire(beforeMs);
    handle.execute("DELETE FROM lineage WHERE role IN ('job', 'input') AND seen_ms < ?", beforeMs);
    return endedTables() == ROWS_AT_ONCE;
  }

  /** Events are numbered as they are stored, so the oldest come first. */
  private int events() {
    record Deleted(long tableId, long seq, long atMs) {}
    List<Deleted> deleted =
        handle
            .select(
                """
                DELETE FROM events
                WHERE seq IN (SELECT seq FROM events ORDER BY seq LIMIT ?) AND stored_ms < ?
                RETURNING table_id, seq, at_ms""",
                ROWS_AT_ONCE,
                beforeMs)
            .map((row, context) -> new Deleted(row.getLong(1), row.getLong(2), row.getLong(3)))
            .list();
    Map<Long, Deleted> newest = new TreeMap<>();
    deleted.forEach(
        event ->
            newest.merge(
                event.tableId(),
                event,
                BinaryOperator.maxBy(Comparator.comparingLong(Deleted::seq))));
    PreparedBatch sizes =
        handle.prepareBatch("DELETE FROM sizes WHERE table_id = ? AND at_ms <= ? AND seq <= ?");
    newest.values().forEach(event -> sizes.add(event.tableId(), event.atMs(), event.seq()));
    sizes.execute();
    return deleted.size();
  }

  private int endedTables() {
    List<Long> ended =
        handle
            .select(
                "SELECT id FROM tables WHERE state <> 'LIVE' AND last_stored_ms < ? LIMIT ?",
                beforeMs,
                ROWS_AT_ONCE)
            .mapTo(Long.class)
            .list();
    new TableRemoval(handle).delete(ended);
    return ended.size();
  }
}
