package dev.bergwatch.console.store;

import com.google.common.collect.Lists;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** The rows that a batch adds to {@code events}. */
final class EventRows {
  /**
   * Each kind is a term of the query for a list, and whoever writes to a topic can invent types.
   */
  private static final int MAX_KINDS = 200;

  private final Handle handle;
  private final List<Kind> kinds;
  private final List<Row> rows = new ArrayList<>();

  /** The authors that this batch names. */
  private final Map<Version, String> attributed = new HashMap<>();

  private long lastSeq;

  /** A version of a table. Its events share its time, which keeps their index compact. */
  private record Version(long timeMs, long hash) {}

  private record Row(Stored event, Kind kind, long tableId, @Nullable Version version) {}

  /**
   * An event that has its place.
   *
   * @param atMs where lists have it: at its time, unless that is out of order or in the future
   */
  record Stored(Incoming event, long seq, long atMs) {}

  EventRows(Handle handle) {
    this.handle = handle;
    this.kinds = new ArrayList<>(Kind.all(handle));
    this.lastSeq = handle.createQuery("SELECT last_seq FROM progress").mapTo(Long.class).one();
  }

  /** Those of the events' ids that the database has. */
  Set<String> storedAmong(List<Incoming> events) {
    return new HashSet<>(
        Sql.selectIn(
            handle,
            "SELECT id FROM events WHERE id IN (%s)",
            Lists.transform(events, Incoming::id),
            (row, context) -> row.getString(1)));
  }

  /** Empty if it would be one kind too many. */
  Optional<Kind> kindOf(Incoming event) {
    boolean routine = event.isRoutine();
    for (Kind kind : kinds) {
      if (kind.routine() == routine && kind.type().equals(event.type())) {
        return Optional.of(kind);
      }
    }
    if (kinds.size() >= MAX_KINDS && event.known() == null) {
      return Optional.empty();
    }
    Kind kind = new Kind(kinds.size() + 1, event.type(), routine, event.derived());
    handle.execute(
        "INSERT INTO kinds VALUES (?, ?, ?, ?)", kind.id(), kind.type(), routine, kind.derived());
    kinds.add(kind);
    return Optional.of(kind);
  }

  Stored add(Incoming event, Kind kind, @Nullable TableRow table) {
    long atMs = event.plausibleTimeMs();
    Version version = null;
    if (table != null && event.belongsToVersion()) {
      String file = Locations.fileName(event.data().path("metadata_file").asText());
      version = new Version(event.timeMs(), Fingerprint.of(table.id, file).high());
      if (kind.is(EventType.VERSION_ATTRIBUTED)) {
        attributed.put(version, event.text("actor"));
      } else {
        atMs = Math.max(atMs, table.lastAtMs);
        table.lastAtMs = atMs;
      }
    }
    Stored stored = new Stored(event, ++lastSeq, atMs);
    rows.add(new Row(stored, kind, table == null ? TableRow.NO_TABLE : table.id, version));
    return stored;
  }

  void flush(long nowMs) {
    Map<Version, String> actors = actors();
    PreparedBatch insert =
        handle.prepareBatch("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (Row row : rows) {
      Incoming event = row.event().event();
      Version version = row.version();
      String actor =
          version != null
              ? actors.get(version)
              : event.field(row.kind().is(EventType.COMMAND_COMPLETED) ? "requested_by" : "actor");
      insert
          .bind(0, row.event().seq())
          .bind(1, event.id())
          .bind(2, row.kind().id())
          .bind(3, row.tableId())
          .bind(4, row.event().atMs())
          .bind(5, event.timeMs())
          .bind(6, nowMs)
          .bind(7, version == null ? null : Long.valueOf(version.hash()))
          .bind(8, row.kind().is(EventType.PROPERTY_CHANGED) ? event.field("key") : null)
          .bind(9, actor)
          .bind(10, event.json())
          .add();
    }
    insert.execute();
    handle.execute("UPDATE progress SET last_seq = ?", lastSeq);
  }

  /** An attribution can come before, among or after the events of its version. */
  private Map<Version, String> actors() {
    Map<Version, String> actors = new HashMap<>(attributed);
    if (kinds.stream().noneMatch(kind -> kind.is(EventType.VERSION_ATTRIBUTED))) {
      return actors;
    }
    PreparedBatch earlierEvents =
        handle.prepareBatch("UPDATE events SET actor = ? WHERE time_ms = ? AND version = ?");
    attributed.forEach(
        (version, actor) -> earlierEvents.add(actor, version.timeMs(), version.hash()));
    earlierEvents.execute();
    Set<Long> unattributed =
        rows.stream()
            .map(Row::version)
            .filter(version -> version != null && !attributed.containsKey(version))
            .map(Version::timeMs)
            .collect(Collectors.toSet());
    Sql.selectIn(
            handle,
            """
            SELECT time_ms, version, max(actor) FROM events
            WHERE time_ms IN (%s) AND version IS NOT NULL
            GROUP BY time_ms, version HAVING max(actor) IS NOT NULL""",
            unattributed,
            (row, context) ->
                Map.entry(new Version(row.getLong(1), row.getLong(2)), row.getString(3)))
        .forEach(earlier -> actors.putIfAbsent(earlier.getKey(), earlier.getValue()));
    return actors;
  }
}
