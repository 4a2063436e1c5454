package dev.bergwatch.console.store;

import dev.bergwatch.analysis.text.TableSize;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** A row of {@code tables}, which has views too, while a batch changes it. */
final class TableRow {
  /** The id under which events about a catalog or the job are stored. */
  static final long NO_TABLE = 0;

  final long id;
  String name;
  @Nullable String uuid;
  TableLife state = TableLife.LIVE;
  boolean view;

  /** Whether its whole state was stored, and no event has been missed since. */
  boolean described;

  @Nullable String failure;
  @Nullable String snapshotId;
  TableSize size = TableSize.UNKNOWN;
  @Nullable Long lastCommitMs;

  /** The place of its newest version in lists. No later version is listed before it. */
  long lastAtMs = Long.MIN_VALUE;

  TableRow(long id, String name, @Nullable String uuid) {
    this.id = id;
    this.name = name;
    this.uuid = uuid;
  }

  static TableRow read(ResultSet row) throws SQLException {
    TableRow table = new TableRow(row.getLong("id"), row.getString("name"), row.getString("uuid"));
    table.state = TableLife.valueOf(row.getString("state"));
    table.view = row.getBoolean("is_view");
    table.described = row.getBoolean("described");
    table.failure = row.getString("failure");
    table.snapshotId = row.getString("snapshot_id");
    table.size = Sql.size(row);
    table.lastCommitMs = Sql.optionalLong(row, "last_commit_ms");
    table.lastAtMs = row.getLong("last_at_ms");
    return table;
  }

  /** Binds the columns that change with commits. */
  PreparedBatch bind(PreparedBatch batch, long nowMs) {
    return Sql.bind(batch, size)
        .bind("id", id)
        .bind("state", state.name())
        .bind("is_view", view)
        .bind("described", described)
        .bind("failure", failure)
        .bind("snapshot_id", snapshotId)
        .bind("last_commit_ms", lastCommitMs)
        .bind("last_at_ms", lastAtMs)
        .bind("now", nowMs);
  }

  boolean holds(String wanted) {
    return state == TableLife.LIVE && name.equals(wanted);
  }
}
