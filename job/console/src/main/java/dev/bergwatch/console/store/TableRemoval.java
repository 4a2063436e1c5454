package dev.bergwatch.console.store;

import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Takes rows out of {@code tables}, with all that hangs on them. */
record TableRemoval(Handle handle) {
  void delete(Collection<Long> ids) {
    for (String rows :
        List.of(
            "names",
            "definitions",
            "properties",
            "sizes",
            "alerts",
            "requests",
            "gains",
            "gain_sums",
            "lineage")) {
      delete("DELETE FROM " + rows + " WHERE table_id = ?", ids);
    }
    delete("DELETE FROM tables WHERE id = ?", ids);
  }

  /** For a row that has turned out to be the same table as another. */
  void merge(long from, long into) {
    handle.execute("UPDATE events SET table_id = ? WHERE table_id = ?", into, from);
    handle.execute("UPDATE alerts SET table_id = ? WHERE table_id = ?", into, from);
    handle.execute(
        """
        INSERT INTO requests
        SELECT request_id, ?, open, priority, requested_ms, resolved_ms, resolution, json
        FROM requests WHERE table_id = ?
        ON CONFLICT (table_id, request_id) DO UPDATE SET json = excluded.json""",
        into,
        from);
    handle.execute(
        "INSERT INTO lineage SELECT ?, role, name, seen_ms FROM lineage WHERE table_id = ? ON CONFLICT DO NOTHING",
        into,
        from);
    new GainRows(handle).merge(from, into);
    delete(List.of(from));
  }

  private void delete(String sql, Collection<Long> ids) {
    PreparedBatch batch = handle.prepareBatch(sql);
    ids.forEach(batch::add);
    batch.execute();
  }
}
