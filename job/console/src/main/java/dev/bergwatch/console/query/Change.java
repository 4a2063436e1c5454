package dev.bergwatch.console.query;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.DescribedChange;
import dev.bergwatch.analysis.text.EventWords;
import dev.bergwatch.console.store.Kind;
import dev.bergwatch.console.store.Sql;
import dev.bergwatch.console.store.VersionKey;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A stored event. As JSON it is the event itself.
 *
 * @param version its {@link VersionKey}
 * @param table the present name of its table; null if it is about none
 * @param actor who made it, if that is known
 */
public record Change(
    JsonNode event,
    long atMs,
    long version,
    long tableId,
    @Nullable String table,
    @Nullable String actor) {
  static final String SELECT =
      "SELECT e.*, t.name FROM events e LEFT JOIN tables t ON t.id = e.table_id ";

  static Change read(ResultSet row) throws SQLException {
    return new Change(
        EventJson.tree(row.getString("json")),
        row.getLong("at_ms"),
        row.getLong("version"),
        row.getLong("table_id"),
        row.getString("name"),
        row.getString("actor"));
  }

  public static Optional<Change> withId(Handle handle, String id, long version) {
    return handle
        .select(
            SELECT + "WHERE e.version IN (?, ?) AND e.id = ?",
            VersionKey.NONE,
            version,
            Sql.key(id))
        .map((row, context) -> read(row))
        .findFirst();
  }

  @JsonValue
  JsonNode json() {
    return event;
  }

  public String id() {
    return event.path("id").asText();
  }

  /** Without its prefix. */
  public String type() {
    return EventType.shortNameOf(event.path("type").asText());
  }

  public JsonNode data() {
    return event.path("data");
  }

  public long timeMs() {
    return Instant.parse(event.path("time").asText()).toEpochMilli();
  }

  /** The name that its table had then. */
  public String tableThen() {
    String source = event.path("source").asText();
    return source.substring(source.lastIndexOf('/') + 1) + "." + event.path("subject").asText();
  }

  public boolean isGap() {
    return Kind.isGap(type());
  }

  /** The engine and its user, if a snapshot's summary tells. */
  public @Nullable String writer() {
    return ChangeWords.writer(
        new Writer(
            data().at("/writer/engine").textValue(),
            data().at("/writer/version").textValue(),
            null,
            data().at("/writer/job_name").textValue(),
            null,
            data().at("/writer/user").textValue()));
  }

  /** In the report's words where it has any, and otherwise in those of {@code tail}. */
  public DescribedChange words() {
    if (type().equals(Kind.CONSOLE_GAP)) {
      return new DescribedChange(
          DescribedChange.Category.GAP, type(), data().path("detail").asText(), null);
    }
    return EventWords.of(type(), data());
  }
}
