package dev.bergwatch.connectors.sql;

import static dev.bergwatch.model.event.ColumnLineage.Transformation.AGGREGATION;
import static dev.bergwatch.model.event.ColumnLineage.Transformation.TRANSFORMATION;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Walks expressions, records the columns that they read, and says what each is computed from. */
final class Expressions {
  private final Findings findings;
  private final Names names;
  private final BiFunction<Select, Scope, Relation> subqueries;

  Expressions(Findings findings, BiFunction<Select, Scope, Relation> subqueries) {
    this.findings = findings;
    this.names = findings.names();
    this.subqueries = subqueries;
  }

  Value value(@Nullable Expression expression, Scope scope) {
    if (expression == null) {
      return Value.CONSTANT;
    }
    return operand(Nodes.unwrapped(expression), scope)
        .orElseGet(() -> values(List.of(expression), scope));
  }

  /** A loop, since a chain of a thousand ORs is a tree a thousand deep. */
  Value values(List<? extends Expression> expressions, Scope scope) {
    List<Value> parts = new ArrayList<>();
    Deque<Expression> open = new ArrayDeque<>(expressions);
    while (!open.isEmpty()) {
      Expression next = open.pop();
      Value part = operand(next, scope).orElse(null);
      if (part == null) {
        Optional<List<Expression>> operands = Nodes.operands(next);
        operands.ifPresentOrElse(open::addAll, findings::incomplete);
        part = operands.isPresent() ? Value.CONSTANT : Value.UNKNOWN;
      }
      findings.spend(1 + part.sources().size());
      parts.add(part);
    }
    return Value.combined(TRANSFORMATION, parts);
  }

  Relation star(AllColumns star, Scope scope) {
    Relation columns = scope.columns();
    if (star instanceof AllTableColumns qualified) {
      List<String> prefix = Nodes.parts(qualified.getTable());
      Optional<Relation> source = scope.source(prefix.stream().map(names::lowerCase).toList());
      if (source.isEmpty()) {
        // The fields of a struct.
        column(prefix, scope);
      }
      columns = source.orElse(Relation.OPAQUE);
    }
    List<String> except = new ArrayList<>();
    for (Column column : Nodes.orEmpty(star.getExceptColumns())) {
      value(column, column.getTable() == null ? Scope.EMPTY.with(columns, List.of()) : scope);
      // With a qualifier, it is one table's column or a struct's field, and the name may stay.
      columns = column.getTable() == null ? columns : columns.blurred();
      except.add(column.getTable() == null ? names.lowerCase(column.getColumnName()) : "");
    }
    return except.isEmpty() ? columns : columns.without(except);
  }

  /** The rows that a built-in function makes of its arguments. Empty for any other expression. */
  Optional<Relation> generated(Expression expression, List<String> columns, Scope scope) {
    if (!(expression instanceof Function call) || !Functions.generates(name(call))) {
      return Optional.empty();
    }
    Value value = values(Nodes.arguments(call), scope);
    // Of several arguments, each may make columns of its own.
    boolean shared = value.sources().size() <= 1 || columns.size() == 1;
    return Optional.of(
        columns.isEmpty()
            ? Relation.OPAQUE
            : Relation.of(columns, shared ? value : value.uncertain()));
  }

  /** Empty for an operator. */
  private Optional<Value> operand(Expression expression, Scope scope) {
    if (expression instanceof Column column) {
      return Optional.of(column(Nodes.parts(column), scope));
    } else if (expression instanceof Function call) {
      return Optional.of(
          call.getName().equals(PlainSql.LAMBDA)
              ? lambda(Nodes.arguments(call), scope)
              : call(name(call), Nodes.arguments(call), false, scope));
    } else if (expression instanceof AnalyticExpression call) {
      Value value =
          call(
              lowerCased(List.of(call.getName().split("[. ]"))),
              Nodes.arguments(call),
              Nodes.isWindowed(call),
              scope);
      return Optional.of(call.getWindowName() == null ? value : value.uncertain());
    } else if (expression instanceof ExistsExpression exists) {
      Value value = values(List.of(exists.getRightExpression()), scope);
      // Of a subquery, it is the rows that count and not the columns.
      return Optional.of(exists.getRightExpression() instanceof Select ? Value.UNKNOWN : value);
    } else if (expression instanceof Select select) {
      Relation result = subqueries.apply(select, scope);
      return Optional.of(result.places(1).get(0).map(Relation.Named::value).orElse(Value.UNKNOWN));
    } else if (expression instanceof AllColumns star) {
      star(star, scope);
      return Optional.of(Value.UNKNOWN);
    }
    return Optional.empty();
  }

  private Value column(List<String> placeholders, Scope scope) {
    if (placeholders.stream().anyMatch(names::mayBeLiteral)) {
      findings.incomplete();
      return Value.UNKNOWN;
    }
    return scope.read(placeholders.stream().map(names::lowerCase).toList(), findings);
  }

  private Value call(String name, List<Expression> arguments, boolean windowed, Scope scope) {
    if (Functions.aggregates(name)) {
      // The star of count(*) stands for no column.
      List<Expression> counted =
          arguments.stream()
              .filter(each -> !name.equals("count") || each.getClass() != AllColumns.class)
              .toList();
      return Value.combined(
          AGGREGATION, List.of(values(counted, windowed ? scope : scope.withoutAliases())));
    }
    Value value = values(arguments, scope);
    if (Functions.transforms(name) || Functions.generates(name)) {
      return value;
    }
    findings.unknownFunction();
    // It may aggregate, which changes nothing only if an argument already does.
    return value.aggregated() && !findings.spark() ? value : value.uncertain();
  }

  /** Its parameters stand for the elements of another argument, which is a source already. */
  private Value lambda(List<Expression> parametersAndBody, Scope scope) {
    Expression head = Nodes.unwrapped(parametersAndBody.get(0));
    List<String> parameters =
        Nodes.operands(head).orElse(List.of(head)).stream()
            .map(parameter -> names.lowerCase(((Column) parameter).getColumnName()))
            .toList();
    return value(
        parametersAndBody.get(1), scope.with(Relation.of(parameters, Value.CONSTANT), List.of()));
  }

  private String name(Function call) {
    return lowerCased(call.getMultipartName());
  }

  private String lowerCased(List<String> placeholders) {
    return placeholders.stream().map(names::lowerCase).collect(Collectors.joining("."));
  }
}
