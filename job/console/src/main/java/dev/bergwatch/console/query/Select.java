package dev.bergwatch.console.query;

import com.google.common.collect.Lists;
import dev.bergwatch.console.store.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** A query whose conditions depend on a filter. SQL is always the code's; values are bound. */
final class Select {
  private final String from;
  private final List<String> conditions = new ArrayList<>(List.of("TRUE"));
  private final List<Object> values;

  /** An expression to sort by, which is never null. */
  record SortKey(String sql, Class<?> type) {
    static SortKey number(String sql) {
      return new SortKey(sql, Long.class);
    }

    static SortKey text(String sql) {
      return new SortKey(sql, String.class);
    }
  }

  Select(String from, Object... values) {
    this.from = from;
    this.values = new ArrayList<>(List.of(values));
  }

  Select where(String condition, Object... parameters) {
    conditions.add(condition);
    values.addAll(List.of(parameters));
    return this;
  }

  /** Adds the condition if its one parameter is given. */
  Select whereGiven(String condition, @Nullable Object parameter) {
    return parameter == null ? this : where(condition, parameter);
  }

  /** Adds a condition if the values are given. None match nothing. */
  Select whereIn(String column, @Nullable List<?> any) {
    return any == null
        ? this
        : where(any.isEmpty() ? "FALSE" : column + " IN (" + Sql.marks(any) + ")", any.toArray());
  }

  long count(Handle handle, String what) {
    return one(handle, "count(" + what + ")", (row, context) -> row.getLong(1));
  }

  /** Ends this query, for columns that are all aggregates. */
  <T> T one(Handle handle, String columns, RowMapper<T> row) {
    return handle.select("SELECT " + columns + " " + body(), values.toArray()).map(row).one();
  }

  /** Ends this query. The keys together must tell all rows apart. */
  <T> Page<T> page(
      Handle handle,
      String columns,
      List<SortKey> keys,
      boolean descending,
      Paging paging,
      RowMapper<T> rows) {
    List<String> expressions = Lists.transform(keys, SortKey::sql);
    List<Object> after = paging.keys(keys.stream().map(SortKey::type).toList());
    if (!after.isEmpty()) {
      where(
          "(%s) %s (%s)"
              .formatted(String.join(", ", expressions), descending ? "<" : ">", Sql.marks(after)),
          after.toArray());
    }
    String sql =
        "SELECT %s, %s %s ORDER BY %s LIMIT %d"
            .formatted(
                String.join(", ", expressions),
                columns,
                body(),
                expressions.stream()
                    .map(key -> key + (descending ? " DESC" : ""))
                    .collect(Collectors.joining(", ")),
                paging.limit() + 1);
    List<Map.Entry<T, List<Object>>> found =
        handle
            .select(sql, values.toArray())
            .map(
                (row, context) -> {
                  List<Object> place = new ArrayList<>();
                  for (int column = 1; column <= keys.size(); column++) {
                    place.add(row.getObject(column));
                  }
                  return Map.entry(rows.map(row, context), place);
                })
            .list();
    return new Page<>(
        found.stream().limit(paging.limit()).map(Map.Entry::getKey).toList(),
        found.size() > paging.limit()
            ? Paging.cursorOf(found.get(paging.limit() - 1).getValue())
            : null);
  }

  private String body() {
    return "FROM " + from + " WHERE " + String.join(" AND ", conditions);
  }
}
