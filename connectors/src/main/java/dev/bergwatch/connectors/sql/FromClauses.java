package dev.bergwatch.connectors.sql;

import dev.bergwatch.connectors.sql.Relation.Named;
import dev.bergwatch.connectors.sql.Relation.Slot;
import dev.bergwatch.connectors.sql.Scope.Source;
import dev.bergwatch.model.event.ColumnLineage.Transformation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.Pivot;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.TableFunction;
import net.sf.jsqlparser.statement.select.UnPivot;
import org.jspecify.annotations.Nullable;

/** Walks FROM: tables, subqueries, table functions, joins and pivots. */
final class FromClauses {

  /** Some items of FROM, joined. */
  record Joined(Relation columns, List<Source> sources) {
    static final Joined NOTHING = new Joined(Relation.EMPTY, List.of());

    Scope scope(Scope outer) {
      return outer.with(columns, sources);
    }

    Joined plus(Joined right) {
      return new Joined(
          columns.plus(right.columns),
          Stream.concat(sources.stream(), right.sources.stream()).toList());
    }
  }

  private final Findings findings;
  private final Names names;
  private final Expressions expressions;
  private final BiFunction<Select, Scope, Relation> subqueries;

  FromClauses(
      Findings findings, Expressions expressions, BiFunction<Select, Scope, Relation> subqueries) {
    this.findings = findings;
    this.names = findings.names();
    this.expressions = expressions;
    this.subqueries = subqueries;
  }

  Joined joined(@Nullable FromItem first, @Nullable List<Join> joins, Scope outer) {
    if (first == null) {
      return Joined.NOTHING;
    }
    Joined all = pivoted(first, item(first, Joined.NOTHING, outer), outer);
    // A comma binds less tightly than JOIN, so USING looks no further left than the last one.
    Joined beforeComma = Joined.NOTHING;
    for (Join join : Nodes.orEmpty(joins)) {
      if (join.isSimple()) {
        beforeComma = beforeComma.plus(all);
        all = Joined.NOTHING;
      }
      Joined visible = beforeComma.plus(all);
      findings.spend(visible.columns.slots().size());
      Joined right = item(join.getFromItem(), visible, outer);
      expressions.values(List.copyOf(join.getOnExpressions()), visible.plus(right).scope(outer));
      all = pivoted(join.getFromItem(), join(join, all, right), outer);
    }
    return beforeComma.plus(all);
  }

  private Joined join(Join join, Joined left, Joined right) {
    List<String> using = new ArrayList<>();
    List<Slot> shared = new ArrayList<>();
    for (Column column : Nodes.orEmpty(join.getUsingColumns())) {
      Value fromLeft = expressions.value(column, left.scope(Scope.EMPTY));
      Value fromRight = expressions.value(column, right.scope(Scope.EMPTY));
      Value either = Value.combined(Transformation.TRANSFORMATION, List.of(fromLeft, fromRight));
      String name = names.lowerCase(column.getColumnName());
      using.add(name);
      shared.add(new Named(name, join.isFull() ? either : join.isRight() ? fromRight : fromLeft));
    }
    Relation leftColumns =
        using.isEmpty() ? left.columns : new Relation(shared).plus(left.columns.without(using));
    if (join.isSemi()) {
      return new Joined(leftColumns, left.sources);
    }
    Relation columns = leftColumns.plus(right.columns.without(using));
    // Only the schemas tell which columns a natural join merges and moves to the front.
    return new Joined(join.isNatural() ? columns.blurred() : columns, left.plus(right).sources);
  }

  private Joined item(FromItem item, Joined left, Scope outer) {
    List<String> columns = Nodes.columnNames(item.getAlias(), names);
    Joined joined;
    if (item instanceof Table table) {
      Source source = table(Nodes.parts(table), outer);
      joined = new Joined(source.relation(), List.of(source));
    } else if (item instanceof ParenthesedFromItem nested) {
      joined = joined(nested.getFromItem(), nested.getJoins(), outer);
    } else if (item instanceof Select select) {
      Scope scope = select instanceof LateralSubSelect ? left.scope(outer) : outer;
      joined = new Joined(subqueries.apply(select, scope), List.of());
    } else if (item instanceof TableFunction call) {
      joined = new Joined(tableFunction(call.getFunction(), columns, left.scope(outer)), List.of());
    } else {
      findings.incomplete();
      joined = new Joined(Relation.OPAQUE, List.of());
    }
    return aliased(joined, item.getAlias());
  }

  private Source table(List<String> parts, Scope scope) {
    String first = names.lowerCase(parts.get(0));
    Optional<Relation> cte = parts.size() == 1 ? scope.cte(first) : Optional.empty();
    return cte.map(relation -> new Source(List.of(first), relation))
        .orElseGet(() -> findings.table(parts));
  }

  private Relation tableFunction(Expression call, List<String> columns, Scope scope) {
    return expressions
        .generated(call, columns, scope)
        .orElseGet(
            () -> {
              findings.incomplete();
              expressions.value(call, scope);
              return Relation.OPAQUE;
            });
  }

  private Joined aliased(Joined joined, @Nullable Alias alias) {
    if (alias == null) {
      return joined;
    }
    Relation relation = joined.columns.renamed(Nodes.columnNames(alias, names));
    return new Joined(
        relation, List.of(new Source(List.of(names.lowerCase(alias.getName())), relation)));
  }

  private Joined pivoted(FromItem item, Joined joined, Scope outer) {
    Pivot pivot = item.getPivot();
    UnPivot unpivot = item.getUnPivot();
    List<Expression> read = new ArrayList<>();
    List<String> made = new ArrayList<>();
    Alias alias;
    if (pivot != null) {
      findings.pivoted();
      pivot.getFunctionItems().forEach(each -> read.add(each.getExpression()));
      read.add(pivot.getForColumns());
      Nodes.orEmpty(pivot.getSingleInItems()).stream()
          .filter(each -> each.getAlias() != null)
          .forEach(each -> made.add(names.lowerCase(each.getAliasName())));
      alias = pivot.getAlias();
    } else if (unpivot != null) {
      unpivot.getUnPivotInClause().forEach(each -> read.add(each.getExpression()));
      Stream.concat(unpivot.getUnPivotClause().stream(), unpivot.getUnPivotForClause().stream())
          .forEach(column -> made.add(names.lowerCase(column.getColumnName())));
      alias = unpivot.getAlias();
    } else {
      return joined;
    }
    expressions.values(read, joined.scope(outer));
    Relation columns = joined.columns.plus(Relation.of(made, Value.UNKNOWN)).blurred();
    return aliased(new Joined(columns, joined.sources), alias);
  }
}
