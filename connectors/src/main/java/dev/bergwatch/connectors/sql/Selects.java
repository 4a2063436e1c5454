package dev.bergwatch.connectors.sql;

import dev.bergwatch.connectors.sql.Relation.Named;
import dev.bergwatch.connectors.sql.Relation.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.ExceptOp;
import net.sf.jsqlparser.statement.select.IntersectOp;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperation;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.select.WithItem;

/** Walks queries: their CTEs, set operations, select lists and clauses. */
final class Selects {
  private static final int COST_OF_A_QUERY = 200;

  private final Findings findings;
  private final Names names;
  private final Expressions expressions;
  private final FromClauses fromClauses;

  Selects(Findings findings) {
    this.findings = findings;
    this.names = findings.names();
    this.expressions = new Expressions(findings, this::relation);
    this.fromClauses = new FromClauses(findings, expressions, this::relation);
  }

  Relation relation(Select select, Scope outer) {
    findings.spend(COST_OF_A_QUERY);
    Scope scope = withCtes(Nodes.orEmpty(select.getWithItemsList()), outer);
    if (select instanceof PlainSelect plain) {
      return plain(plain, scope);
    }
    Relation relation;
    if (select instanceof ParenthesedSelect parenthesed) {
      relation = relation(parenthesed.getSelect(), scope);
    } else if (select instanceof SetOperationList operations) {
      relation = combined(operations, scope);
    } else if (select instanceof Values values) {
      expressions.value(values.getExpressions(), scope);
      relation = Relation.OPAQUE;
    } else {
      findings.incomplete();
      relation = Relation.OPAQUE;
    }
    expressions.values(
        Nodes.sortKeys(select.getOrderByElements()), scope.with(relation, List.of()));
    return relation;
  }

  private Scope withCtes(List<WithItem<?>> items, Scope outer) {
    boolean recursive = items.stream().anyMatch(WithItem::isRecursive);
    Scope scope = outer;
    for (WithItem<?> item : items) {
      String name = names.lowerCase(item.getAliasName());
      List<String> columns =
          Nodes.orEmpty(item.getWithItemList()).stream().map(this::name).toList();
      Scope inside = scope;
      if (recursive) {
        // The first branch gives the columns their names, and later rounds may mix their values.
        inside = scope.withCte(name, Relation.OPAQUE);
        if (item.getSelect().getSelect() instanceof SetOperationList branches) {
          Scope own = withCtes(Nodes.orEmpty(branches.getWithItemsList()), inside);
          inside =
              scope.withCte(name, relation(branches.getSelect(0), own).renamed(columns).blurred());
        }
      }
      scope = scope.withCte(name, relation(item.getSelect(), inside).renamed(columns));
    }
    return scope;
  }

  private Relation combined(SetOperationList operations, Scope scope) {
    Relation result = relation(operations.getSelect(0), scope);
    boolean subtracted = false;
    for (int i = 1; i < operations.getSelects().size(); i++) {
      Relation branch = relation(operations.getSelect(i), scope);
      SetOperation operation = operations.getOperation(i - 1);
      // What is subtracted only filters, and INTERSECT binds more tightly than EXCEPT.
      subtracted =
          operation instanceof ExceptOp || (subtracted && operation instanceof IntersectOp);
      Relation united = result.united(branch);
      result = subtracted ? result : united;
      findings.spend(united.named().mapToInt(one -> 1 + one.value().sources().size()).sum());
    }
    return result;
  }

  private Relation plain(PlainSelect select, Scope outer) {
    findings.visited(select);
    FromClauses.Joined from = fromClauses.joined(select.getFromItem(), select.getJoins(), outer);
    Scope scope = from.scope(outer);
    List<Slot> output = new ArrayList<>();
    List<Named> aliases = new ArrayList<>();
    for (SelectItem<?> item : select.getSelectItems()) {
      // Spark lets an item use the aliases before it, unless FROM has a column of that name.
      Scope lateral =
          findings.spark() && !aliases.isEmpty() ? from.scope(outer.withAliases(aliases)) : scope;
      Relation columns = columns(item, lateral);
      findings.spend(columns.slots().size() + aliases.size());
      output.addAll(columns.slots());
      if (item.getAlias() != null) {
        columns.named().filter(one -> !hidesItsColumn(one)).forEach(aliases::add);
      }
    }
    Relation relation = new Relation(output);
    expressions.value(select.getWhere(), scope);
    Nodes.orEmpty(select.getWindowDefinitions())
        .forEach(window -> expressions.values(Nodes.keys(window), scope));
    if (select.getGroupBy() != null) {
      List<Named> keys = aliases.stream().filter(one -> !one.value().aggregated()).toList();
      expressions.value(
          select.getGroupBy().getGroupByExpressionList(),
          findings.spark() ? scope.withAliases(keys) : scope);
    }
    expressions.value(select.getHaving(), findings.spark() ? scope.withAliases(aliases) : scope);
    expressions.value(select.getQualify(), scope.withAliases(aliases));
    expressions.values(
        Nodes.sortKeys(select.getOrderByElements()), scope.withAliases(relation.named().toList()));
    return relation;
  }

  /** After {@code upper(name) AS name}, the name is known to be a column's as well. */
  private static boolean hidesItsColumn(Named alias) {
    return alias.value().sources().stream()
        .anyMatch(source -> source.column().equals(alias.name()));
  }

  private Relation columns(SelectItem<?> item, Scope scope) {
    if (item.getExpression() instanceof AllColumns star) {
      return expressions.star(star, scope);
    }
    List<String> several = Nodes.columnNames(item.getAlias(), names);
    Optional<Relation> generated = expressions.generated(item.getExpression(), several, scope);
    if (generated.isPresent() && (item.getAlias() == null || !several.isEmpty())) {
      return generated.get();
    }
    Value value = expressions.value(item.getExpression(), scope);
    return several.isEmpty()
        ? Relation.of(List.of(name(item)), value)
        : Relation.of(several, value.uncertain());
  }

  private String name(SelectItem<?> item) {
    Alias alias = item.getAlias();
    if (alias != null) {
      return names.lowerCase(alias.getName());
    }
    return Nodes.unwrapped(item.getExpression()) instanceof Column column
        ? names.lowerCase(column.getColumnName())
        : "";
  }
}
