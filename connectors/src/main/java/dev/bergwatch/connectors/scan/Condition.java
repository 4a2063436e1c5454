package dev.bergwatch.connectors.scan;

import java.util.List;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * One comparison of a column, in a form that both Iceberg and an engine's SQL can state.
 *
 * @param column the path from the table's root; a name may itself hold dots
 * @param value in Iceberg's internal form; null for {@link Operation#IS_NULL} only
 */
public record Condition(
    List<String> column, Type type, Operation operation, @Nullable Object value) {

  Expression expression() {
    String name = String.join(".", column);
    return value == null
        ? Expressions.predicate(operation, name)
        : Expressions.predicate(operation, name, value);
  }
}
