package dev.bergwatch.console.store;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.bergwatch.model.event.EventType;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a batch is about. An event names its table by name and UUID, since neither would
 * do alone: names are reused, a table can be registered twice, and format 1 needs no UUID.
 */
final class TableRows {
  private static final String UPDATE =
      """
      UPDATE tables SET state = :state, is_view = :is_view, described = :described, failure = :failure,
        snapshot_id = :snapshot_id, data_files = :data_files, delete_files = :delete_files,
        records = :records, bytes = :bytes, last_commit_ms = :last_commit_ms,
        last_at_ms = :last_at_ms, last_stored_ms = :now
      WHERE id = :id""";

  private static final String UPSERT_NAME =
      """
      INSERT INTO tables (id, name, folded_name, uuid, state, described, last_at_ms, last_stored_ms)
      VALUES (?, ?, ?, ?, 'LIVE', FALSE, 0, 0)
      ON CONFLICT (id) DO UPDATE
      SET name = excluded.name, folded_name = excluded.folded_name, uuid = excluded.uuid""";

  private final Handle handle;
  private final Map<Long, TableRow> byId = new HashMap<>();

  /** Under every name that each has had. */
  private final SetMultimap<String, TableRow> byName = LinkedHashMultimap.create();

  private final SetMultimap<TableRow, String> newNames = LinkedHashMultimap.create();
  private final Map<Long, TableRow> touched = new TreeMap<>();
  private final Map<Long, Long> merges = new LinkedHashMap<>();
  private long lastId;

  /** Loads the tables that have ever had one of the names. */
  TableRows(Handle handle, Set<String> names) {
    this.handle = handle;
    this.lastId = handle.createQuery("SELECT last_table_id FROM progress").mapTo(Long.class).one();
    Sql.selectIn(
            handle,
            "SELECT n.name AS had, t.* FROM names n JOIN tables t ON t.id = n.table_id WHERE n.name IN (%s)",
            names,
            (row, context) -> Map.entry(row.getString("had"), TableRow.read(row)))
        .forEach(each -> byName.put(each.getKey(), loaded(each.getValue())));
  }

  /** The table that an event is about, under its new name if the event renames it. */
  TableRow of(Incoming event) {
    String name = event.name();
    String uuid = event.field("table_uuid");
    String oldName = event.renamedFrom();
    if (oldName != null) {
      return touch(rename(find(oldName, uuid).orElseGet(() -> create(oldName, uuid)), name), uuid);
    }
    // A table that once had this name and UUID, and has moved on, was registered a second time.
    Predicate<TableRow> fits =
        found ->
            !beginsTable(event) || (uuid == null ? found.holds(name) : found.name.equals(name));
    Optional<TableRow> named = find(name, uuid).filter(fits);
    return touch(
        named
            .filter(found -> found.uuid != null)
            .or(() -> renamedUnseen(event, uuid))
            .or(() -> named)
            .orElseGet(() -> create(name, uuid)),
        uuid);
  }

  /** For an event that has no UUID to give: the name's holder, or else its last one. */
  TableRow named(String name) {
    return touch(likeliest(name, null, table -> true).orElseGet(() -> create(name, null)), null);
  }

  /** A table's UUID is not known until it has been read, so its holder needs none to match. */
  Optional<TableRow> find(String name, @Nullable String uuid) {
    return likeliest(
        name,
        uuid,
        table ->
            Objects.equals(uuid, table.uuid)
                || ((uuid == null || table.uuid == null) && table.holds(name)));
  }

  /** The ids of rows that have turned out to be other tables, each with that table's. */
  Map<Long, Long> merges() {
    return merges;
  }

  void flush(long nowMs) {
    PreparedBatch identities = handle.prepareBatch(UPSERT_NAME);
    PreparedBatch names =
        handle.prepareBatch("INSERT INTO names VALUES (?, ?) ON CONFLICT DO NOTHING");
    for (TableRow table : newNames.keySet()) {
      identities.add(table.id, table.name, table.name.toLowerCase(Locale.ROOT), table.uuid);
      newNames.get(table).forEach(name -> names.add(name, table.id));
    }
    identities.execute();
    names.execute();
    PreparedBatch updates = handle.prepareBatch(UPDATE);
    touched.values().forEach(table -> table.bind(updates, nowMs).add());
    updates.execute();
    handle.execute("UPDATE progress SET last_table_id = ?", lastId);
  }

  private static boolean beginsTable(Incoming event) {
    return event.isBaseline()
        || event.known() == EventType.TABLE_FAILED
        || event.known() == EventType.FAILURE_DESCRIBED;
  }

  private Optional<TableRow> likeliest(
      String name, @Nullable String uuid, Predicate<TableRow> possible) {
    return byName.get(name).stream()
        .filter(possible)
        .max(
            Comparator.<TableRow, Boolean>comparing(
                    table -> uuid != null && uuid.equals(table.uuid))
                .thenComparing(table -> table.holds(name))
                .thenComparing(table -> table.name.equals(name))
                .thenComparing(table -> table.id));
  }

  /** Another topic's event under the new name may have come first, and been given a row. */
  private TableRow rename(TableRow table, String name) {
    for (TableRow early : List.copyOf(byName.get(name))) {
      if (early.id != table.id
          && early.holds(name)
          && !early.described
          && (early.uuid == null || early.uuid.equals(table.uuid))) {
        byName.remove(name, early);
        merges.put(early.id, table.id);
      }
    }
    name(table, name);
    return table;
  }

  /** A known table whose rename was among the events that the console missed. */
  private Optional<TableRow> renamedUnseen(Incoming event, @Nullable String uuid) {
    if (uuid == null || (event.isBaseline() && !event.isDescription())) {
      return Optional.empty();
    }
    Optional<TableRow> found =
        handle
            .select(
                "SELECT t.* FROM tables t JOIN definitions d ON d.table_id = t.id WHERE t.uuid = ?",
                uuid)
            .map((row, context) -> loaded(TableRow.read(row)))
            .list()
            .stream()
            .filter(table -> !table.described && table.state != TableLife.DROPPED)
            .filter(table -> table.name.startsWith(event.nameOf("")))
            .findFirst();
    return found.map(table -> rename(table, event.name()));
  }

  private TableRow loaded(TableRow read) {
    return byId.computeIfAbsent(read.id, id -> read);
  }

  private TableRow create(String name, @Nullable String uuid) {
    TableRow table = loaded(new TableRow(++lastId, name, uuid));
    name(table, name);
    return table;
  }

  private void name(TableRow table, String name) {
    table.name = name;
    byName.put(name, table);
    newNames.put(table, name);
  }

  private TableRow touch(TableRow table, @Nullable String uuid) {
    if (table.uuid == null && uuid != null) {
      table.uuid = uuid;
      name(table, table.name);
    }
    touched.put(table.id, table);
    return table;
  }
}
