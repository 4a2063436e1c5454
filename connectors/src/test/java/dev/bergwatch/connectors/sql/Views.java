package dev.bergwatch.connectors.sql;

import dev.bergwatch.model.event.ColumnRead;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Views in {@code lake.db}, and their results in few words. */
final class Views {
  private Views() {}

  static Query query(String dialect, String sql, String... columns) {
    return new Query(sql, dialect, "lake", null, List.of("db"), List.of(columns), List.of(columns));
  }

  static QueryLineage analyze(Query query, String... existing) {
    return new QueryAnalyzer(
            Map.of("prod", "lake"), Set.of("lake", "pond"), Set.of(existing)::contains)
        .analyze(query);
  }

  static QueryLineage spark(String sql, String... columns) {
    return analyze(query("spark", sql, columns));
  }

  static String inputs(QueryLineage lineage) {
    return String.join(" ", lineage.inputs()).replace("lake.db.", "");
  }

  /** As in {@code t.a t/u.b}, where {@code b} is a column of {@code t} or else of {@code u}. */
  static String brief(List<ColumnRead> reads) {
    return reads.stream()
        .map(read -> String.join("/", read.inputs()).replace("lake.db.", "") + "." + read.column())
        .collect(Collectors.joining(" "));
  }

  static List<String> lineage(QueryLineage lineage) {
    return lineage.columns().stream()
        .map(
            column -> column.name() + " " + column.transformation() + " " + brief(column.sources()))
        .toList();
  }
}
