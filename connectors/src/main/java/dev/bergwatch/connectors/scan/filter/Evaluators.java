package dev.bergwatch.connectors.scan.filter;

import dev.bergwatch.connectors.manifest.IcebergForms;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestEntry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.types.Types;

/** Iceberg's three tests of a filter. A test that cannot be made rules nothing out. */
final class Evaluators {
  private final TableMetadata version;
  private final Schema schema;
  private final Expression filter;
  private final Set<Integer> columnIds;
  private final InclusiveMetricsEvaluator statistics;
  private final Map<Integer, OfSpec> bySpecId = new HashMap<>();
  private long undecided;

  private record OfSpec(Types.StructType type, ManifestEvaluator manifests, Evaluator partitions) {}

  Evaluators(TableMetadata version, Schema schema, Expression filter) {
    this.version = version;
    this.schema = schema;
    this.filter = filter;
    this.columnIds = Binder.boundReferences(schema.asStruct(), List.of(filter), true);
    this.statistics = new InclusiveMetricsEvaluator(schema, filter);
  }

  boolean mayMatch(ListedManifest manifest) {
    return manifest.ranges().isEmpty()
        || inclusive(() -> of(manifest.specId()).manifests().eval(IcebergForms.ranges(manifest)));
  }

  boolean partitionMayMatch(int specId, ManifestEntry entry) {
    return inclusive(
        () -> of(specId).partitions().eval(IcebergForms.partition(entry, of(specId).type())));
  }

  boolean statisticsMayMatch(ManifestEntry entry) {
    return inclusive(() -> statistics.eval(IcebergForms.statistics(entry, columnIds)));
  }

  long undecided() {
    return undecided;
  }

  private OfSpec of(int specId) {
    return bySpecId.computeIfAbsent(
        specId,
        id -> {
          // An old snapshot is filtered by the column names of its own time.
          PartitionSpec spec = version.spec(id).toUnbound().bind(schema, true);
          return new OfSpec(
              spec.partitionType(),
              ManifestEvaluator.forRowFilter(filter, spec, true),
              new Evaluator(spec.partitionType(), Projections.inclusive(spec).project(filter)));
        });
  }

  private boolean inclusive(BooleanSupplier test) {
    try {
      return test.getAsBoolean();
    } catch (RuntimeException undecodable) {
      undecided++;
      return true;
    }
  }
}
