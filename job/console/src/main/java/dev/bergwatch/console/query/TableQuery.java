package dev.bergwatch.console.query;

import dev.bergwatch.console.query.Select.SortKey;
import dev.bergwatch.console.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A search for tables.
 *
 * @param name a part of the name, in any case, or a glob over the whole of it
 * @param property the one that is shown, and that the value and the sort refer to
 * @param value that the property must have; {@code *} is any, and {@code -} none
 * @param quietSince leaves out tables with a commit since then
 */
public record TableQuery(
    @Nullable String name,
    String property,
    @Nullable String value,
    Show show,
    @Nullable Long minBytes,
    @Nullable Instant quietSince,
    Sort sort,
    boolean descending) {

  /** Which tables. */
  public enum Show {
    LIVE,
    /** The live views, which {@link #LIVE} leaves out. */
    VIEWS,
    ALERTING,
    FAILING,
    /** Dropped, or no longer watched. */
    GONE,
    ALL
  }

  /** By what. */
  public enum Sort {
    NAME,
    PROPERTY,
    SIZE,
    FILES,
    LAST_COMMIT,
    ALERTS
  }

  public long count(Handle handle) {
    return select().count(handle, "*");
  }

  public Page<TableItem> page(Handle handle, Paging paging) {
    SortKey first =
        switch (sort) {
          case NAME -> SortKey.text("t.name");
          case PROPERTY -> SortKey.text("coalesce(p.value, '')");
          case SIZE -> SortKey.number("coalesce(t.bytes, -1)");
          case FILES -> SortKey.number("coalesce(t.data_files, -1)");
          case LAST_COMMIT -> SortKey.number("coalesce(t.last_commit_ms, 0)");
          case ALERTS -> SortKey.number("t.severity * 1000000 + t.open_alerts");
        };
    return select()
        .page(
            handle,
            "t.*, p.value AS property_value",
            List.of(first, SortKey.number("t.id")),
            descending,
            paging,
            (row, context) -> TableItem.read(row));
  }

  private Select select() {
    Select select =
        new Select(
                "tables t LEFT JOIN properties p ON p.table_id = t.id AND p.name = ?",
                Sql.halfKey(property))
            .where(
                switch (show) {
                  case LIVE -> "t.state = 'LIVE' AND NOT t.is_view";
                  case VIEWS -> "t.state = 'LIVE' AND t.is_view";
                  case ALERTING -> "t.open_alerts > 0";
                  case FAILING -> "t.state = 'LIVE' AND t.failure IS NOT NULL";
                  case GONE -> "t.state <> 'LIVE'";
                  case ALL -> "TRUE";
                })
            .whereGiven("t.folded_name LIKE ? ESCAPE '!'", name == null ? null : pattern(name))
            .whereGiven("t.bytes >= ?", minBytes)
            .whereGiven(
                "coalesce(t.last_commit_ms, 0) < ?",
                quietSince == null ? null : quietSince.toEpochMilli());
    return value == null
        ? select
        : switch (value) {
          case "*" -> select.where("p.table_id IS NOT NULL");
          case "-" -> select.where("p.table_id IS NULL");
          default -> select.where("p.value = ?", Sql.halfKey(value));
        };
  }

  private static String pattern(String typed) {
    String literal = Sql.key(typed).toLowerCase(Locale.ROOT).replaceAll("[!%_]", "!$0");
    return literal.matches("(?s).*[*?].*")
        ? literal.replace('*', '%').replace('?', '_')
        : "%" + literal + "%";
  }
}
