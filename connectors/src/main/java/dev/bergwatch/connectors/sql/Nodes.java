package dev.bergwatch.connectors.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.AllValue;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.OrderByElement;
import org.jspecify.annotations.Nullable;

/** Takes the parser's nodes apart. It knows those that {@link PlainSql} can lead to. */
final class Nodes {
  private Nodes() {}

  /** Empty if the node is not understood. */
  static Optional<List<Expression>> operands(Expression node) {
    List<Expression> operands = new ArrayList<>();
    if (node instanceof BinaryExpression binary) {
      operands.addAll(present(binary.getLeftExpression(), binary.getRightExpression()));
    } else if (node instanceof ExpressionList<?> list) {
      operands.addAll(list);
    } else if (node instanceof Between between) {
      operands.addAll(
          present(
              between.getLeftExpression(),
              between.getBetweenExpressionStart(),
              between.getBetweenExpressionEnd()));
    } else if (node instanceof InExpression in) {
      operands.addAll(present(in.getLeftExpression(), in.getRightExpression()));
    } else if (node instanceof CaseExpression choice) {
      operands.addAll(present(choice.getSwitchExpression(), choice.getElseExpression()));
      operands.addAll(choice.getWhenClauses());
    } else if (node instanceof WhenClause when) {
      operands.addAll(present(when.getWhenExpression(), when.getThenExpression()));
    } else if (node instanceof NotExpression not) {
      operands.add(not.getExpression());
    } else if (node instanceof SignedExpression signed) {
      operands.add(signed.getExpression());
    } else if (!(node instanceof LongValue
        || node instanceof NullValue
        || node instanceof BooleanValue
        || node instanceof AllValue)) {
      return Optional.empty();
    }
    return Optional.of(operands);
  }

  static List<Expression> arguments(Function call) {
    List<Expression> arguments = new ArrayList<>(orEmpty(call.getParameters()));
    arguments.addAll(present(call.getNamedParameters(), call.getChainedParameters()));
    arguments.addAll(sortKeys(call.getOrderByElements()));
    orEmpty(call.getKeywordArguments()).forEach(each -> arguments.add(each.getExpression()));
    return arguments;
  }

  /** With its filter and its window's keys, on which the result depends as much. */
  static List<Expression> arguments(AnalyticExpression call) {
    List<Expression> arguments =
        new ArrayList<>(
            present(
                call.getExpression(),
                call.getOffset(),
                call.getDefaultValue(),
                call.getFilterExpression()));
    arguments.addAll(sortKeys(call.getFuncOrderBy()));
    arguments.addAll(keys(call.getWindowDefinition()));
    return arguments;
  }

  static boolean isWindowed(AnalyticExpression call) {
    return call.getType() == AnalyticType.OVER;
  }

  static List<Expression> keys(WindowDefinition window) {
    List<Expression> keys = new ArrayList<>(present(window.getPartitionExpressionList()));
    keys.addAll(sortKeys(window.getOrderByElements()));
    return keys;
  }

  static List<Expression> sortKeys(@Nullable List<OrderByElement> order) {
    return orEmpty(order).stream().<Expression>map(OrderByElement::getExpression).toList();
  }

  /** Without the brackets around it. */
  static Expression unwrapped(Expression node) {
    return node instanceof ExpressionList<?> list && list.size() == 1
        ? unwrapped(list.get(0))
        : node;
  }

  static List<String> parts(Table table) {
    List<String> parts = new ArrayList<>(table.getNameParts());
    Collections.reverse(parts);
    return parts;
  }

  static List<String> parts(Column column) {
    List<String> parts = column.getTable() == null ? new ArrayList<>() : parts(column.getTable());
    parts.add(column.getColumnName());
    return parts;
  }

  static List<String> columnNames(@Nullable Alias alias, Names names) {
    return alias == null
        ? List.of()
        : orEmpty(alias.getAliasColumns()).stream()
            .map(each -> names.lowerCase(each.name))
            .toList();
  }

  static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }

  private static List<Expression> present(@Nullable Expression... nodes) {
    return Arrays.stream(nodes).filter(Objects::nonNull).toList();
  }
}
