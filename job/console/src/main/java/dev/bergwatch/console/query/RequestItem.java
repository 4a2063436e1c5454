package dev.bergwatch.console.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.console.store.GainRows;
import dev.bergwatch.console.store.Latest;
import dev.bergwatch.console.store.Sql;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.MaintenanceGain;
import dev.bergwatch.model.event.MaintenanceRequest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A maintenance request.
 *
 * @param resolution why it was closed
 * @param gain null unless its resolution had figures
 * @param event the last one that asked for the work
 */
public record RequestItem(
    String requestId,
    String table,
    long tableId,
    boolean open,
    double priority,
    Instant requestedAt,
    @Nullable Instant resolvedAt,
    @Nullable String resolution,
    @Nullable MaintenanceGain gain,
    JsonNode event) {
  static RequestItem read(ResultSet row) throws SQLException {
    return new RequestItem(
        row.getString("request_id"),
        row.getString("name"),
        row.getLong("table_id"),
        row.getBoolean("open"),
        row.getDouble("priority"),
        Instant.ofEpochMilli(row.getLong("requested_ms")),
        Sql.optionalTime(row, "resolved_ms"),
        row.getString("resolution"),
        row.getObject("files_before") == null ? null : GainRows.read(row),
        EventJson.tree(row.getString("json")));
  }

  /** Empty if it is of a kind that only a later release knows. */
  public Optional<MaintenanceRequest> request() {
    return Latest.typed(event.toString())
        .map(typed -> typed.data(MaintenanceRequest.class))
        .filter(request -> request.action() != null && request.reasons() != null)
        .filter(request -> request.engines().values().stream().allMatch(Objects::nonNull));
  }
}
