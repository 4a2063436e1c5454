package dev.bergwatch.console.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bergwatch.analysis.alerts.Severity;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.console.store.Sql;
import dev.bergwatch.console.store.TableLife;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A table or a view in a list.
 *
 * @param id tells the tables apart that have had one name
 * @param confirmed false if the console has missed events, and the job has not described it since
 * @param failure why the job cannot read it
 * @param severity of its gravest open alert
 * @param propertyValue of the property that the list was asked about
 */
public record TableItem(
    String table,
    long id,
    @Nullable String tableUuid,
    boolean view,
    TableLife state,
    boolean confirmed,
    @Nullable String failure,
    @Nullable String snapshotId,
    @JsonUnwrapped TableSize size,
    @Nullable Instant lastCommitAt,
    int openAlerts,
    @Nullable Severity severity,
    @Nullable String propertyValue) {
  static TableItem read(ResultSet row) throws SQLException {
    return new TableItem(
        row.getString("name"),
        row.getLong("id"),
        row.getString("uuid"),
        row.getBoolean("is_view"),
        TableLife.valueOf(row.getString("state")),
        row.getBoolean("described"),
        row.getString("failure"),
        row.getString("snapshot_id"),
        Sql.size(row),
        Sql.optionalTime(row, "last_commit_ms"),
        row.getInt("open_alerts"),
        Severity.ofRank(row.getInt("severity")).orElse(null),
        row.getString("property_value"));
  }
}
