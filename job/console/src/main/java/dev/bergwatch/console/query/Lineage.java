package dev.bergwatch.console.query;

import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * The neighbours of a table or a view.
 *
 * @param jobs that write it
 * @param upstream what those jobs read, or the view does
 * @param downstream the views that read it, and the tables whose jobs do
 */
public record Lineage(List<Node> jobs, List<Node> upstream, List<Node> downstream) {
  private static final int MAX_NODES = 100;

  /**
   * A job or a dataset.
   *
   * @param tableId 0 unless it is a table or a view that the console knows
   * @param gone whether that was dropped, or is no longer watched
   */
  public record Node(String name, long tableId, Instant lastSeenAt, boolean view, boolean gone) {}

  static Lineage of(Handle handle, long tableId) {
    return new Lineage(
        nodes(
            handle,
            "SELECT name, 0, seen_ms, FALSE, FALSE FROM lineage WHERE table_id = :id AND role = 'job'",
            tableId),
        upstreamOf(handle, tableId),
        downstreamOf(handle, tableId));
  }

  static List<Node> upstreamOf(Handle handle, long tableId) {
    return nodes(
        handle,
        """
        SELECT coalesce(t.name, i.name), coalesce(t.id, 0), i.seen_ms, t.is_view, t.state <> 'LIVE'
        FROM lineage i LEFT JOIN tables t ON t.id = CASE i.role
          WHEN 'input' THEN (
            SELECT max(d.table_id) FROM lineage d WHERE d.role = 'dataset' AND d.name = i.name)
          ELSE (
            SELECT h.id FROM tables h WHERE h.folded_name = i.name
            ORDER BY h.state = 'LIVE' DESC, h.id DESC LIMIT 1) END
        WHERE i.table_id = :id AND i.role IN ('input', 'reads')""",
        tableId);
  }

  static List<Node> downstreamOf(Handle handle, long tableId) {
    return nodes(
        handle,
        """
        SELECT t.name, t.id, max(r.seen_ms), t.is_view, FALSE FROM (
          SELECT i.table_id, i.seen_ms FROM lineage d CROSS JOIN lineage i
          WHERE d.table_id = :id AND d.role = 'dataset' AND i.role = 'input' AND i.name = d.name
          UNION ALL
          SELECT i.table_id, i.seen_ms FROM tables own CROSS JOIN lineage i
          WHERE own.id = :id AND i.role = 'reads' AND i.name = own.folded_name) r
        JOIN tables t ON t.id = r.table_id WHERE t.state = 'LIVE'
        GROUP BY t.name, t.id, t.is_view""",
        tableId);
  }

  private static List<Node> nodes(Handle handle, String sql, long tableId) {
    return handle
        .createQuery(sql + " ORDER BY 3 DESC, 1 LIMIT " + MAX_NODES)
        .bind("id", tableId)
        .map(
            (row, context) ->
                new Node(
                    row.getString(1),
                    row.getLong(2),
                    Instant.ofEpochMilli(row.getLong(3)),
                    row.getBoolean(4),
                    row.getBoolean(5)))
        .list();
  }
}
