package dev.bergwatch.console.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.console.store.EventRows.Stored;
import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Follows the head of each table's {@code main}, and keeps its size after every move. */
final class MainMoves {
  private final Handle handle;
  private final PreparedBatch sizes;

  MainMoves(Handle handle) {
    this.handle = handle;
    this.sizes =
        handle.prepareBatch(
            """
            INSERT INTO sizes VALUES (:table_id, :at_ms, :seq, :snapshot_id, :operation,
              :data_files, :delete_files, :records, :bytes)""");
  }

  /** A snapshot has become the head. */
  void reached(TableRow table, Stored event, JsonNode snapshot) {
    Map<String, String> summary = new HashMap<>();
    snapshot
        .path("summary")
        .properties()
        .forEach(pair -> summary.put(pair.getKey(), pair.getValue().asText()));
    table.lastCommitMs = Incoming.time(snapshot.path("committed_at").asText());
    move(
        table,
        event,
        Sql.key(snapshot.path("snapshot_id").asText()),
        event.event().isBaseline() ? null : event.event().field("operation"),
        TableSize.of(summary));
  }

  /** A rollback, or another move that publishes nothing, names only the snapshot's id. */
  void pointed(TableRow table, Stored event, @Nullable String snapshotId) {
    if (snapshotId == null || !snapshotId.equals(table.snapshotId)) {
      move(
          table,
          event,
          snapshotId,
          null,
          snapshotId == null ? TableSize.EMPTY : sizeAt(table, snapshotId));
    }
  }

  void flush() {
    sizes.execute();
  }

  private TableSize sizeAt(TableRow table, String snapshotId) {
    flush();
    return handle
        .select(
            "SELECT * FROM sizes WHERE table_id = ? AND snapshot_id = ? ORDER BY at_ms DESC LIMIT 1",
            table.id,
            snapshotId)
        .map((row, context) -> Sql.size(row))
        .findOne()
        .orElse(TableSize.UNKNOWN);
  }

  private void move(
      TableRow table,
      Stored event,
      @Nullable String snapshotId,
      @Nullable String operation,
      TableSize size) {
    table.snapshotId = snapshotId;
    table.size = size;
    Sql.bind(sizes, size)
        .bind("table_id", table.id)
        .bind("at_ms", Math.max(event.atMs(), table.lastAtMs))
        .bind("seq", event.seq())
        .bind("snapshot_id", snapshotId)
        .bind("operation", operation)
        .add();
  }
}
