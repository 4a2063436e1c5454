package dev.bergwatch.console.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceGain;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Keeps what resolved requests gained, and each table's sums in step with that. */
public record GainRows(Handle handle) {
  /** The names of the event's fields, and of the columns of both tables. */
  private static final List<String> FIGURES =
      List.of(
          "files_before",
          "files_after",
          "bytes_before",
          "bytes_after",
          "delete_files_before",
          "delete_files_after");

  /** A pebibyte. A far larger figure would round the true ones out of a sum for good. */
  private static final long MAX_FIGURE = 1L << 50;

  private static final String OF_REQUEST = "table_id = ? AND request_id = ?";

  /** A list with the pattern for each figure, whose name is {@code #}. */
  public static String each(String pattern) {
    return FIGURES.stream()
        .map(figure -> pattern.replace("#", figure))
        .collect(Collectors.joining(", "));
  }

  public static MaintenanceGain read(ResultSet row) throws SQLException {
    long[] figures = new long[FIGURES.size()];
    for (int i = 0; i < figures.length; i++) {
      figures[i] = (long) row.getDouble(FIGURES.get(i));
    }
    return new MaintenanceGain(
        figures[0], figures[1], figures[2], figures[3], figures[4], figures[5]);
  }

  /**
   * After a restore the job can resolve a request again, in an event with another id. The first
   * gain stays, since the second can include those of later requests.
   */
  void resolved(Incoming event, long tableId) {
    List<JsonNode> figures = FIGURES.stream().map(event.data().path("gain")::path).toList();
    if (!figures.stream().allMatch(GainRows::isPlausible)) {
      return;
    }
    String id = event.text("request_id");

    boolean ofManifests =
        event.text("action").equals(MaintenanceAction.REWRITE_MANIFESTS.procedure());
    List<Object> row = new ArrayList<>(List.of(tableId, id, ofManifests, event.sentMs()));
    figures.forEach(figure -> row.add(figure.asDouble()));
    if (handle.execute(
            "INSERT INTO gains VALUES (" + Sql.marks(row) + ") ON CONFLICT DO NOTHING",
            row.toArray())
        > 0) {
      count("+", OF_REQUEST, tableId, id);
    }
  }

  void expire(long beforeMs) {
    count("-", "resolved_ms < ?", beforeMs);
    handle.execute("DELETE FROM gains WHERE resolved_ms < ?", beforeMs);
  }

  /** Leaves the other table's own rows for its removal. */
  void merge(long from, long into) {
    count("-", "table_id = ?", into);
    handle.execute(
        """
        INSERT INTO gains SELECT ?, request_id, of_manifests, resolved_ms, %s
        FROM gains WHERE table_id = ? ON CONFLICT DO NOTHING"""
            .formatted(each("#")),
        into,
        from);
    count("+", "table_id = ?", into);
  }

  /** Adds some gains to their tables' sums, or takes them out. */
  private void count(String sign, String where, Object... values) {
    // Grouped by an expression, or SQLite would read every row in the order of the key.
    handle.execute(
        """
        INSERT INTO gain_sums
        SELECT table_id + 0, of_manifests, %scount(*), %s FROM gains WHERE %s
        GROUP BY table_id + 0, of_manifests
        ON CONFLICT (table_id, of_manifests) DO UPDATE
        SET requests = gain_sums.requests + excluded.requests, %s"""
            .formatted(sign, each(sign + "sum(#)"), where, each("# = gain_sums.# + excluded.#")),
        values);
  }

  private static boolean isPlausible(JsonNode figure) {
    return figure.isIntegralNumber() && figure.asDouble() >= 0 && figure.asDouble() <= MAX_FIGURE;
  }
}
