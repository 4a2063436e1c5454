package dev.bergwatch.sparkcheck;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Intersect;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** What one of Spark's analyzed plans reads, with its subqueries. Columns are full names. */
final class PlanFacts {
  /** Stands among the sources of a column that passes through an aggregate. */
  static final String AGGREGATED = "aggregated";

  final Set<String> tables = new TreeSet<>();
  final Set<String> reads = new TreeSet<>();

  /** Of each output column, in order. */
  final List<Set<String>> sources;

  private final Map<ExprId, String> baseColumns = new HashMap<>();
  private final Map<ExprId, Set<String>> derived = new HashMap<>();
  private final Map<Long, List<Set<String>>> ctes = new HashMap<>();

  PlanFacts(LogicalPlan plan) {
    sources = walk(plan);
  }

  private List<Set<String>> walk(LogicalPlan plan) {
    List<List<Set<String>>> children = asJava(plan.children()).stream().map(this::walk).toList();
    asJava(plan.expressions()).forEach(this::sourcesOf);
    List<Attribute> output = asJava(plan.output());
    if (plan instanceof DataSourceV2Relation table) {
      tables.add(table.table().name());
      for (Attribute column : output) {
        baseColumns.put(column.exprId(), table.table().name() + "." + column.name());
        derived.put(column.exprId(), Set.of(baseColumns.get(column.exprId())));
      }
    } else if (plan instanceof CTERelationDef cte) {
      ctes.put(cte.id(), children.get(0));
    } else if (plan instanceof CTERelationRef reference) {
      derive(output, List.of(ctes.get(reference.cteId())));
    } else if (plan instanceof Union || plan instanceof Intersect) {
      derive(output, children);
    } else if (plan instanceof Expand rollup) {
      derive(
          output,
          asJava(rollup.projections()).stream()
              .map(row -> asJava(row).stream().map(this::sourcesOf).toList())
              .toList());
    }
    return output.stream().map(column -> derived.getOrDefault(column.exprId(), Set.of())).toList();
  }

  private void derive(List<Attribute> output, List<List<Set<String>>> branches) {
    for (int place = 0; place < output.size(); place++) {
      Set<String> all = new TreeSet<>();
      for (List<Set<String>> branch : branches) {
        all.addAll(branch.get(place));
      }
      derived.put(output.get(place).exprId(), all);
    }
  }

  private Set<String> sourcesOf(Expression expression) {
    if (expression instanceof Attribute || expression instanceof OuterReference) {
      ExprId id = ((NamedExpression) expression).exprId();
      if (baseColumns.containsKey(id)) {
        reads.add(baseColumns.get(id));
      }
      return derived.getOrDefault(id, Set.of());
    } else if (expression instanceof SubqueryExpression subquery) {
      return walk(subquery.plan()).get(0);
    }
    Set<String> all = new TreeSet<>();
    asJava(expression.children()).forEach(child -> all.addAll(sourcesOf(child)));
    if (expression instanceof AggregateExpression) {
      all.add(AGGREGATED);
    } else if (expression instanceof Alias alias) {
      derived.put(alias.exprId(), all);
    }
    return all;
  }
}
