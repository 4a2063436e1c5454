package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.connectors.scan.PartitionFilter;
import dev.bergwatch.connectors.scan.Work;
import dev.bergwatch.model.event.MaintenanceStatement;
import java.util.List;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Says a table's requests to an engine other than Spark, or why it cannot. */
interface Dialect {
  /** Why no statement will do for this table, whatever the work. */
  @Nullable String obstacle(Table table);

  MaintenanceStatement rewriteData(
      Table table, PartitionFilter filter, Work work, long targetBytes);

  MaintenanceStatement rewriteDeletes();

  MaintenanceStatement rewriteManifests(Table table);

  MaintenanceStatement expireSnapshots(Table table);

  static MaintenanceStatement statement(@Nullable String setup, String sql, List<String> notes) {
    return new MaintenanceStatement(
        setup, sql, notes.isEmpty() ? null : String.join(" ", notes), null);
  }

  static MaintenanceStatement none(String whyNot) {
    return new MaintenanceStatement(null, null, null, whyNot);
  }
}
