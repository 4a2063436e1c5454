package dev.bergwatch.analysis.lineage;

import static dev.bergwatch.analysis.lineage.RunEvents.LINEAGE;

import dev.bergwatch.analysis.alerts.DataRuleSettings.QualityRule;
import dev.bergwatch.analysis.quality.BoundValues;
import dev.bergwatch.analysis.quality.Verdict;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.SnapshotInfo;
import io.openlineage.client.OpenLineage.DataQualityAssertionsDatasetFacetAssertions;
import io.openlineage.client.OpenLineage.DataQualityMetricsInputDatasetFacetColumnMetricsBuilder;
import io.openlineage.client.OpenLineage.InputDatasetInputFacets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the rules found in a table's data, as OpenLineage's data quality facets. */
final class QualityFacets {
  private QualityFacets() {}

  /** A limit that the statistics leave open is no assertion: the facet knows no third outcome. */
  static InputDatasetInputFacets ofCommit(SnapshotInfo snapshot, List<QualityRule> rules) {
    List<DataQualityAssertionsDatasetFacetAssertions> assertions = new ArrayList<>();
    for (QualityRule rule : rules) {
      for (Verdict verdict : rule.check().judge(snapshot)) {
        if (verdict.outcome() != Verdict.Outcome.UNKNOWN) {
          assertions.add(
              LINEAGE
                  .newDataQualityAssertionsDatasetFacetAssertionsBuilder()
                  .assertion(verdict.limit())
                  .name(rule.rule().name())
                  .column(rule.check().column())
                  .success(verdict.outcome() == Verdict.Outcome.PASSED)
                  .expected(verdict.expected())
                  .actual(verdict.actual())
                  .build());
        }
      }
    }
    return LINEAGE
        .newInputDatasetInputFacetsBuilder()
        .dataQualityAssertions(
            assertions.isEmpty() ? null : LINEAGE.newDataQualityAssertionsDatasetFacet(assertions))
        .dataQualityMetrics(
            LINEAGE
                .newDataQualityMetricsInputDatasetFacetBuilder()
                .rowCount(snapshot.rowsAdded())
                .columnMetrics(columnMetrics(snapshot).build())
                .build())
        .build();
  }

  static InputDatasetInputFacets ofAnomaly(Alert alert, boolean resolved) {
    DataQualityAssertionsDatasetFacetAssertions assertion =
        LINEAGE
            .newDataQualityAssertionsDatasetFacetAssertionsBuilder()
            .assertion("anomaly")
            .name(alert.rule() + ": " + alert.item())
            .success(resolved)
            .description(alert.message())
            .expected(resolved ? null : alert.before())
            .actual(alert.after())
            .build();
    return LINEAGE
        .newInputDatasetInputFacetsBuilder()
        .dataQualityAssertions(LINEAGE.newDataQualityAssertionsDatasetFacet(List.of(assertion)))
        .build();
  }

  /** Only what covers every new row, since the facet has one count of rows. */
  private static DataQualityMetricsInputDatasetFacetColumnMetricsBuilder columnMetrics(
      SnapshotInfo snapshot) {
    DataQualityMetricsInputDatasetFacetColumnMetricsBuilder metrics =
        LINEAGE.newDataQualityMetricsInputDatasetFacetColumnMetricsBuilder();
    for (ColumnTotal column : snapshot.columnsOrNone()) {
      Long values = column.values();
      boolean ranged =
          BoundValues.holdsNumbers(column)
              && Objects.equals(snapshot.rowsAdded(), column.boundedRows());
      if (column.name() != null && Objects.equals(snapshot.rowsAdded(), column.countedRows())) {
        metrics.put(
            column.name(),
            LINEAGE
                .newDataQualityMetricsInputDatasetFacetColumnMetricsAdditionalBuilder()
                .nullCount(column.nulls())
                .count(values == null ? null : Double.valueOf(values))
                .min(ranged ? finite(column.lower()) : null)
                .max(ranged ? finite(column.upper()) : null)
                .build());
      }
    }
    return metrics;
  }

  private static @Nullable Double finite(@Nullable String bound) {
    return bound == null || bound.endsWith("Infinity") ? null : Double.valueOf(bound);
  }
}
