package dev.bergwatch.connectors.scan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * One comparison of a column, in a form that both Iceberg and an engine's SQL can state.
 *
 * @param column the path from the table's root; a name may itself hold dots
 * @param value in Iceberg's internal form; null for {@link Test#IS_NULL} only
 */
public record Condition(List<String> column, Type type, Test test, @Nullable Object value) {

  /** How the column is compared with the value. */
  public enum Test {
    IS_NULL,
    EQUAL,
    AT_LEAST,
    BELOW,
    STARTS_WITH
  }

  Expression expression() {
    String name = String.join(".", column);
    return switch (test) {
      case IS_NULL -> Expressions.isNull(name);
      case EQUAL -> Expressions.equal(name, requireNonNull(value));
      case AT_LEAST -> Expressions.greaterThanOrEqual(name, requireNonNull(value));
      case BELOW -> Expressions.lessThan(name, requireNonNull(value));
      case STARTS_WITH -> Expressions.startsWith(name, String.valueOf(value));
    };
  }
}
