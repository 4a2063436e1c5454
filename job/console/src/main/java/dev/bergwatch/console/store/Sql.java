package dev.bergwatch.console.store;

import com.google.common.collect.Iterables;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.analysis.text.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** What the writers and the queries have in common. */
public final class Sql {
  /** At four bytes each, what fits into an entry of a PostgreSQL index beside other columns. */
  private static final int MAX_KEY_CHARACTERS = 600;

  private static final int VALUES_AT_ONCE = 500;

  private Sql() {}

  /** Others' text as a column holds it: bounded, and without the NUL that PostgreSQL refuses. */
  public static String key(String text) {
    return Text.shorten(text, MAX_KEY_CHARACTERS).replace('\0', '\uFFFD');
  }

  /** The same for the two halves of a property, which share an index entry. */
  public static String halfKey(String text) {
    return key(Text.shorten(text, MAX_KEY_CHARACTERS / 2));
  }

  /** As many parameters as there are values, for an {@code IN}. */
  public static String marks(Collection<?> values) {
    return String.join(", ", Collections.nCopies(values.size(), "?"));
  }

  public static @Nullable Long optionalLong(ResultSet row, String column) throws SQLException {
    long value = row.getLong(column);
    return row.wasNull() ? null : value;
  }

  public static @Nullable Instant optionalTime(ResultSet row, String column) throws SQLException {
    Long epochMs = optionalLong(row, column);
    return epochMs == null ? null : Instant.ofEpochMilli(epochMs);
  }

  /** From the four columns that {@code tables} and {@code sizes} both have. */
  public static TableSize size(ResultSet row) throws SQLException {
    return new TableSize(
        optionalLong(row, "data_files"),
        optionalLong(row, "delete_files"),
        optionalLong(row, "records"),
        optionalLong(row, "bytes"));
  }

  static PreparedBatch bind(PreparedBatch batch, TableSize size) {
    return batch
        .bind("data_files", size.dataFiles())
        .bind("delete_files", size.deleteFiles())
        .bind("records", size.records())
        .bind("bytes", size.bytes());
  }

  /** Runs a query with one {@code IN (%s)} for any number of values. */
  static <T> List<T> selectIn(Handle handle, String sql, Collection<?> values, RowMapper<T> rows) {
    List<T> found = new ArrayList<>();
    for (List<?> some : Iterables.partition(values, VALUES_AT_ONCE)) {
      found.addAll(handle.select(sql.formatted(marks(some)), some.toArray()).map(rows).list());
    }
    return found;
  }
}
