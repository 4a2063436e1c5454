package dev.bergwatch.console.query;

import dev.bergwatch.console.store.Sql;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Finds tables by name. */
public final class Tables {
  /**
   * A table that is rebuilt and swapped in every night has had about as many holders in retention.
   */
  private static final int MAX_HOLDERS = 1000;

  private Tables() {}

  /**
   * The tables that have or have had a name: its holder, its earlier ones, then those renamed away.
   */
  public static List<TableItem> named(Handle handle, String name) {
    return handle
        .select(
            """
            SELECT t.*, NULL AS property_value FROM names n JOIN tables t ON t.id = n.table_id
            WHERE n.name = ?
            ORDER BY t.name = n.name DESC, t.state = 'LIVE' DESC, t.described DESC, t.id DESC LIMIT ?""",
            Sql.key(name),
            MAX_HOLDERS)
        .map((row, context) -> TableItem.read(row))
        .list();
  }

  /** Their ids, for a filter; null if no name is given. */
  public static @Nullable List<Long> idsOf(Handle handle, @Nullable String name) {
    return name == null ? null : named(handle, name).stream().map(TableItem::id).toList();
  }
}
