package dev.bergwatch.connectors.sql;

import dev.bergwatch.connectors.sql.TableNames.Input;
import dev.bergwatch.model.event.ColumnLineage;
import dev.bergwatch.model.event.ColumnRead;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import net.sf.jsqlparser.statement.select.PlainSelect;

/** What the walk of one parsed query has found so far. */
final class Findings {
  static final int MAX_INPUTS = 1_000;
  static final int MAX_READS = 5_000;
  static final Comparator<ColumnRead> READ_ORDER =
      Comparator.comparing(ColumnRead::column).thenComparing(read -> read.inputs().toString());

  private final Query query;
  private final Names names;
  private final TableNames tables;
  private final Budget budget;
  private final Set<String> inputs = new TreeSet<>();
  private final Set<ColumnRead> reads = new HashSet<>();
  private final Set<PlainSelect> selects = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean complete = true;
  private boolean pivots;

  Findings(Query query, Names names, TableNames tables, Budget budget) {
    this.query = query;
    this.names = names;
    this.tables = tables;
    this.budget = budget;
  }

  Names names() {
    return names;
  }

  boolean spark() {
    return Dialect.of(query.dialect()) == Dialect.SPARK;
  }

  void spend(int steps) {
    budget.spend(steps);
  }

  /** Records an input, whose name is given as placeholders. */
  Scope.Source table(List<String> placeholders) {
    List<String> parts = placeholders.stream().map(names::typed).toList();
    Optional<Input> input =
        (placeholders.stream().anyMatch(names::mayBeLiteral)
                ? tables.confirmed(parts)
                : tables.resolve(parts))
            .filter(found -> inputs.size() < MAX_INPUTS || inputs.contains(found.name()));
    input.ifPresent(found -> inputs.add(found.name()));
    complete &= input.filter(Input::certain).isPresent();
    Relation relation =
        input
            .filter(Input::ownColumns)
            .map(found -> Relation.table(found.name()))
            .orElse(Relation.OPAQUE);
    return new Scope.Source(tables.qualifier(parts), relation);
  }

  void read(ColumnRead column) {
    budget.spend(1 + column.inputs().size());
    if (column.inputs().isEmpty() || reads.contains(column)) {
      return;
    }
    if (reads.size() < MAX_READS) {
      reads.add(column);
    } else {
      complete = false;
    }
  }

  /** In Spark, a function that a user defined can hold a query. In Trino it cannot. */
  void unknownFunction() {
    complete &= Dialect.cautious(query.dialect()) == Dialect.TRINO;
  }

  void incomplete() {
    complete = false;
  }

  void visited(PlainSelect select) {
    selects.add(select);
  }

  int selects() {
    return selects.size();
  }

  void pivoted() {
    pivots = true;
  }

  boolean pivots() {
    return pivots;
  }

  QueryLineage result(List<ColumnLineage> columns) {
    return new QueryLineage(
        List.copyOf(inputs), complete, reads.stream().sorted(READ_ORDER).toList(), columns);
  }
}
