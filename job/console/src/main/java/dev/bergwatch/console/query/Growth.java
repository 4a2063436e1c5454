package dev.bergwatch.console.query;

import com.google.common.collect.Lists;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.console.store.Sql;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * The size of a table's {@code main} over time.
 *
 * @param moves oldest first
 * @param sampled whether the history is so long that only some moves are given
 */
public record Growth(List<Move> moves, boolean sampled) {
  private static final int MAX_MOVES = 1000;
  private static final int SAMPLES = 300;

  /**
   * A move of {@code main}.
   *
   * @param operation null if it was no commit, such as a rollback or a baseline
   */
  public record Move(long atMs, @Nullable String operation, TableSize size) {}

  public static Growth of(Handle handle, long tableId) {
    List<Move> newest =
        moves(
            handle.select(
                "SELECT * FROM sizes WHERE table_id = ? ORDER BY at_ms DESC, seq DESC LIMIT ?",
                tableId,
                MAX_MOVES + 1));
    if (newest.size() <= MAX_MOVES) {
      return new Growth(Lists.reverse(newest), false);
    }
    long lastMs = newest.get(0).atMs();
    long firstMs =
        handle
            .select("SELECT min(at_ms) FROM sizes WHERE table_id = ?", tableId)
            .mapTo(Long.class)
            .one();
    // One look into the index for each sample, however many moves lie between them.
    String sample =
        "SELECT * FROM (SELECT * FROM sizes WHERE table_id = :id AND at_ms <= %d ORDER BY at_ms DESC, seq DESC LIMIT 1) s";
    String samples =
        IntStream.rangeClosed(0, SAMPLES)
            .mapToObj(step -> sample.formatted(lastMs - (lastMs - firstMs) * step / SAMPLES))
            .collect(Collectors.joining(" UNION "));
    return new Growth(
        moves(handle.createQuery(samples + " ORDER BY at_ms, seq").bind("id", tableId)), true);
  }

  private static List<Move> moves(Query query) {
    return query
        .map(
            (row, context) ->
                new Move(row.getLong("at_ms"), row.getString("operation"), Sql.size(row)))
        .list();
  }
}
