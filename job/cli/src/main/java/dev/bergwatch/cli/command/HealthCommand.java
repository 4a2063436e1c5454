package dev.bergwatch.cli.command;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bergwatch.analysis.maintenance.MaintenanceSettings;
import dev.bergwatch.analysis.maintenance.SparkSql;
import dev.bergwatch.analysis.maintenance.TableHealth;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.event.MaintenanceRequest;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "health",
    description = "Say what maintenance a table needs now.",
    footer = {
      "  bergwatch health lake.sales.orders --config bergwatch.yaml",
      "  bergwatch health warehouse/sales/orders --spark-table prod.sales.orders --json"
    })
public final class HealthCommand extends Subcommand implements Runnable {

  @Mixin private TableArgument table;
  @Mixin private ListOptions list;

  @Option(
      names = "--spark-catalog",
      paramLabel = "NAME",
      description = "Spark's name for the catalog, in the statements.")
  private @Nullable String sparkCatalog;

  @Option(
      names = "--spark-table",
      paramLabel = "NAME",
      description = "Spark's catalog.namespace.table for a table that is given by its path.")
  private @Nullable String sparkTable;

  private record Item(
      @Nullable String tableUuid, String metadataFile, @JsonUnwrapped MaintenanceRequest request) {}

  @Override
  public void run() {
    int limit = list.limit(list.json() ? 0 : 20);
    TableHead head = table.open();
    MaintenanceSettings settings = table.config().maintenance();
    TableHealth health =
        TableHealth.of(head, settings, table.config().masking(), spark(head.name(), settings));
    Snapshot snapshot = head.metadata().currentSnapshot();
    String snapshotId = snapshot == null ? null : Long.toString(snapshot.snapshotId());
    health.problems().forEach(terminal::warn);
    if (list.json()) {
      printJson(head, snapshotId, health, limit);
    } else {
      new HealthReport(terminal).print(head.name().key(), snapshotId, health, limit);
      if (!health.requests().isEmpty()
          && sparkTable == null
          && !table.config().catalogs().containsKey(head.name().catalog())) {
        terminal.note(
            "A path does not tell the table's name in Spark. Give it with --spark-table.");
      }
      list.noteTruncation(terminal, limit, health.requests().size());
    }
  }

  private void printJson(
      TableHead head, @Nullable String snapshotId, TableHealth health, int limit) {
    String file = head.version().ref().location();
    new JsonList(terminal, "health", limit)
        .addAll(health.requests().stream().map(each -> new Item(head.uuid(), file, each)).toList())
        .field("table", head.name().key())
        .field("snapshot_id", snapshotId)
        .field("enabled", health.enabled())
        .field("profile", health.profile())
        .finish();
  }

  private SparkSql spark(TableName name, MaintenanceSettings settings) {
    if (sparkTable != null) {
      List<String> parts = List.of(sparkTable.split("\\.", -1));
      if (sparkCatalog != null || parts.size() < 2 || parts.contains("")) {
        throw CommandFailure.usage(
            "--spark-table takes catalog.namespace.table, and no --spark-catalog beside it.",
            "For example: --spark-table prod.sales.orders.");
      }
      return new SparkSql(parts.get(0), parts.subList(1, parts.size()));
    }
    if (sparkCatalog != null && sparkCatalog.isBlank()) {
      throw CommandFailure.usage(
          "--spark-catalog is empty.", "Give the name, or leave the option out.");
    }
    return sparkCatalog == null
        ? SparkSql.of(name, settings)
        : new SparkSql(sparkCatalog, name.parts());
  }
}
