package dev.bergwatch.console.query;

import dev.bergwatch.console.query.Select.SortKey;
import dev.bergwatch.console.store.GainRows;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A list of maintenance requests: open ones by priority, closed ones the newest first.
 *
 * @param tableIds null for all tables
 */
public record RequestQuery(boolean open, @Nullable List<Long> tableIds) {
  public long count(Handle handle) {
    return select("requests r").count(handle, "*");
  }

  public Page<RequestItem> page(Handle handle, Paging paging) {
    SortKey first =
        open ? new SortKey("r.priority", Double.class) : SortKey.number("r.resolved_ms");
    return select(
            """
            requests r JOIN tables t ON t.id = r.table_id
            LEFT JOIN gains g ON g.table_id = r.table_id AND g.request_id = r.request_id AND NOT r.open""")
        .page(
            handle,
            "r.*, t.name, " + GainRows.each("g.#"),
            List.of(first, SortKey.number("r.table_id"), SortKey.text("r.request_id")),
            true,
            paging,
            (row, context) -> RequestItem.read(row));
  }

  private Select select(String from) {
    // As for alerts: the tables' own index is the narrower.
    return new Select(from)
        .where(tableIds == null ? "r.open = ?" : "(NOT r.open) <> ?", open)
        .whereIn("r.table_id", tableIds);
  }
}
