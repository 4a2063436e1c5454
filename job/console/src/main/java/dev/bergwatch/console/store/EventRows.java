package dev.bergwatch.console.store;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.bergwatch.model.event.EventType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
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

  /** The ids that the database or this batch has, of those that the batch could repeat. */
  private final Set<String> ids = new HashSet<>();

  /** The authors that the database has. */
  private final Map<Version, String> known = new HashMap<>();

  /** The authors that this batch names. */
  private final Map<Version, String> attributed = new HashMap<>();

  /** The versions of which the database has events. */
  private final Set<Version> begun = new HashSet<>();

  private long lastSeq;

  /** The time tells apart two versions that have had one file name, as in a Hadoop table. */
  private record Version(long key, long timeMs) {
    static Version of(Incoming event) {
      return new Version(event.version(), event.timeMs());
    }
  }

  private record Row(Stored event, Kind kind, long tableId) {}

  /**
   * An event that has its place.
   *
   * @param atMs where lists have it: at its time, unless that is out of order or in the future
   */
  record Stored(Incoming event, long seq, long atMs) {}

  EventRows(Handle handle, List<Incoming> events) {
    this.handle = handle;
    this.kinds = new ArrayList<>(Kind.all(handle));
    this.lastSeq = handle.createQuery("SELECT last_seq FROM progress").mapTo(Long.class).one();
    record Earlier(String id, Version version, @Nullable String actor) {}
    RowMapper<Earlier> read =
        (row, context) ->
            new Earlier(
                row.getString(1), new Version(row.getLong(2), row.getLong(3)), row.getString(4));
    String select = "SELECT id, version, time_ms, actor FROM events WHERE ";
    Set<Long> versions = new TreeSet<>();
    List<String> others = new ArrayList<>();
    for (Incoming event : events) {
      if (event.version() == VersionKey.NONE) {
        others.add(event.id());
      } else {
        versions.add(event.version());
      }
    }
    Sql.selectIn(handle, select + "version = 0 AND id IN (%s)", others, read)
        .forEach(event -> ids.add(event.id()));
    for (Earlier event : Sql.selectIn(handle, select + "version IN (%s)", versions, read)) {
      ids.add(event.id());
      begun.add(event.version());
      if (event.actor() != null) {
        known.put(event.version(), event.actor());
      }
    }
  }

  /** True only the first time that an event comes. */
  boolean isNew(Incoming event) {
    return ids.add(event.id());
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
    if (kind.type().equals(Kind.CONSOLE_GAP)) {
      // It stands where the missed events would begin.
      atMs = requireNonNullElse(Incoming.time(event.text("since")), 0L);
    } else if (kind.is(EventType.VERSION_ATTRIBUTED)) {
      attributed.put(Version.of(event), event.text("actor"));
    } else if (table != null && event.version() != VersionKey.NONE) {
      atMs = Math.max(atMs, table.lastAtMs);
      table.lastAtMs = atMs;
    }
    Stored stored = new Stored(event, ++lastSeq, atMs);
    rows.add(new Row(stored, kind, table == null ? TableRow.NO_TABLE : table.id));
    return stored;
  }

  /** An attribution can come before, among or after the events of its version. */
  void flush(long nowMs) {
    PreparedBatch earlier =
        handle.prepareBatch("UPDATE events SET actor = ? WHERE version = ? AND time_ms = ?");
    Maps.filterKeys(attributed, begun::contains)
        .forEach((version, actor) -> earlier.add(actor, version.key(), version.timeMs()));
    earlier.execute();
    known.putAll(attributed);
    PreparedBatch insert =
        handle.prepareBatch("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (Row row : rows) {
      Incoming event = row.event().event();
      String actor =
          event.version() != VersionKey.NONE
              ? known.get(Version.of(event))
              : event.field(row.kind().is(EventType.COMMAND_COMPLETED) ? "requested_by" : "actor");
      insert
          .bind(0, row.event().seq())
          .bind(1, event.id())
          .bind(2, row.kind().id())
          .bind(3, row.tableId())
          .bind(4, row.event().atMs())
          .bind(5, event.timeMs())
          .bind(6, nowMs)
          .bind(7, event.version())
          .bind(8, row.kind().is(EventType.PROPERTY_CHANGED) ? event.field("key") : null)
          .bind(9, actor)
          .bind(10, event.json())
          .add();
    }
    insert.execute();
    handle.execute("UPDATE progress SET last_seq = ?", lastSeq);
  }
}
