package dev.bergwatch.console.query;

import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * A table's neighbours in the lineage feed.
 *
 * @param jobs that write it
 * @param upstream what those jobs read
 * @param downstream the tables whose jobs read it
 */
public record Lineage(List<Node> jobs, List<Node> upstream, List<Node> downstream) {
  private static final int MAX_NODES = 100;

  /**
   * A job or a dataset.
   *
   * @param tableId 0 unless it is a table that the console knows
   */
  public record Node(String name, long tableId, Instant lastSeenAt) {}

  static Lineage of(Handle handle, long tableId) {
    return new Lineage(
        nodes(
            handle,
            "SELECT name, 0, seen_ms FROM lineage WHERE table_id = ? AND role = 'job'",
            tableId),
        nodes(
            handle,
            """
            SELECT coalesce(t.name, i.name), coalesce(t.id, 0), i.seen_ms FROM lineage i
            LEFT JOIN tables t ON t.id = (
              SELECT max(d.table_id) FROM lineage d WHERE d.role = 'dataset' AND d.name = i.name)
            WHERE i.table_id = ? AND i.role = 'input'""",
            tableId),
        nodes(
            handle,
            """
            SELECT t.name, t.id, max(i.seen_ms) FROM lineage d
            CROSS JOIN lineage i JOIN tables t ON t.id = i.table_id
            WHERE d.table_id = ? AND d.role = 'dataset' AND i.role = 'input' AND i.name = d.name
              AND t.state = 'LIVE'
            GROUP BY t.name, t.id""",
            tableId));
  }

  private static List<Node> nodes(Handle handle, String sql, long tableId) {
    return handle
        .select(sql + " ORDER BY 3 DESC LIMIT ?", tableId, MAX_NODES)
        .map(
            (row, context) ->
                new Node(row.getString(1), row.getLong(2), Instant.ofEpochMilli(row.getLong(3))))
        .list();
  }
}
