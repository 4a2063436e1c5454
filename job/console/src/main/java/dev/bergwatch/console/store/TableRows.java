package dev.bergwatch.console.store;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.bergwatch.model.event.EventType;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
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
      UPDATE tables SET state = :state, described = :described, failure = :failure,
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
    if (event.known() == EventType.TABLE_RENAMED) {
      TableRow table = of(event.nameOf(event.text("old_name")), uuid);
      name(table, name);
      return table;
    }
    if (!event.isBaseline()) {
      return touch(
          find(name, uuid).or(() -> renamedUnseen(event, uuid)).orElseGet(() -> create(name, uuid)),
          uuid);
    }
    // A table that once had this name and UUID, and has moved on, was registered a second time.
    TableRow table =
        find(name, uuid)
            .filter(found -> uuid == null ? found.holds(name) : found.name.equals(name))
            .or(() -> renamedUnseen(event, uuid))
            .orElseGet(() -> create(name, uuid));
    return touch(table, uuid);
  }

  /** As {@link #find}; an unknown table is added, for a baseline to describe later. */
  TableRow of(String name, @Nullable String uuid) {
    return touch(find(name, uuid).orElseGet(() -> create(name, uuid)), uuid);
  }

  /** The likeliest: the name's holder, then its last holder, then one that has moved on. */
  Optional<TableRow> find(String name, @Nullable String uuid) {
    return byName.get(name).stream()
        .filter(
            table ->
                uuid == null
                    || uuid.equals(table.uuid)
                    || (table.uuid == null && table.holds(name)))
        .max(
            Comparator.<TableRow, Boolean>comparing(
                    table -> uuid != null && uuid.equals(table.uuid))
                .thenComparing(table -> table.holds(name))
                .thenComparing(table -> table.name.equals(name))
                .thenComparing(table -> table.id));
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

  /** A known table whose rename was among the events that the console missed. */
  private Optional<TableRow> renamedUnseen(Incoming event, @Nullable String uuid) {
    if (uuid == null || (event.isBaseline() && event.known() != EventType.TABLE_DESCRIBED)) {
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
    found.ifPresent(table -> name(table, event.name()));
    return found;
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
