package dev.bergwatch.connectors.scan;

import java.util.List;
import java.util.Map;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * The partitions that one row filter selects: a single one, unless the spec has fields, such as
 * buckets, that no filter on columns can tell apart.
 *
 * @param partition the values of the fields that it does tell apart, as events spell them
 * @param conditions all of which hold
 */
public record PartitionFilter(Map<String, @Nullable String> partition, List<Condition> conditions) {
  public static final PartitionFilter WHOLE_TABLE = new PartitionFilter(Map.of(), List.of());

  /** Rows in any of the filters. The tree is balanced, because Iceberg walks it by recursion. */
  static Expression anyOf(List<PartitionFilter> filters) {
    if (filters.size() <= 1) {
      return filters.isEmpty() ? Expressions.alwaysFalse() : filters.get(0).filter();
    }
    int half = filters.size() / 2;
    return Expressions.or(
        anyOf(filters.subList(0, half)), anyOf(filters.subList(half, filters.size())));
  }

  Expression filter() {
    return conditions.stream()
        .map(Condition::expression)
        .reduce(Expressions.alwaysTrue(), Expressions::and);
  }
}
