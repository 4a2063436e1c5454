package dev.bergwatch.console.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.alerts.Severity;
import dev.bergwatch.console.store.AlertState;
import dev.bergwatch.console.store.Sql;
import dev.bergwatch.model.event.EventJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An alert, from its raising to its end.
 *
 * @param table as it was named then; {@code CATALOG.*} for a whole catalog
 * @param tableId 0 if it is about no one table
 * @param resolvedAt of a standing alert
 * @param event that raised it
 */
public record AlertItem(
    String alertId,
    String table,
    long tableId,
    String rule,
    Severity severity,
    AlertState state,
    Instant raisedAt,
    @Nullable Instant resolvedAt,
    @Nullable String resolution,
    JsonNode event) {
  static AlertItem read(ResultSet row) throws SQLException {
    return new AlertItem(
        row.getString("alert_id"),
        row.getString("name"),
        row.getLong("table_id"),
        row.getString("rule"),
        Severity.ofRank(row.getInt("severity")).orElseThrow(),
        AlertState.valueOf(row.getString("state")),
        Instant.ofEpochMilli(row.getLong("raised_ms")),
        row.getBoolean("standing") ? Sql.optionalTime(row, "ends_ms") : null,
        row.getString("resolution"),
        EventJson.tree(row.getString("json")));
  }

  /** Null unless it is a web address: whoever writes to the topic could name a script. */
  public @Nullable String runbook() {
    String link = field("runbook");
    return link != null && link.matches("https?://\\S+") ? link : null;
  }

  /** The names of the views and tables that it affects. */
  public List<String> downstream() {
    return event.at("/data/downstream").valueStream().map(JsonNode::asText).toList();
  }

  /** A field of the event's data; null if it has none. */
  public @Nullable String field(String name) {
    return event.path("data").path(name).asText(null);
  }
}
