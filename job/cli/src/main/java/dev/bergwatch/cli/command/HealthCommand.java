package dev.bergwatch.cli.command;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bergwatch.analysis.maintenance.MaintenanceSettings;
import dev.bergwatch.analysis.maintenance.TableHealth;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.options.SparkOptions;
import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.model.event.MaintenanceRequest;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "health",
    description = "Say what maintenance a table needs now.",
    footer = {
      "  bergwatch health lake.sales.orders --config bergwatch.yaml",
      "  bergwatch health lake.sales.orders --config bergwatch.yaml --engine trino,athena",
      "  bergwatch health warehouse/sales/orders --spark-table prod.sales.orders --json"
    })
public final class HealthCommand extends Subcommand implements Runnable {

  @Mixin private TableArgument table;
  @Mixin private ListOptions list;
  @Mixin private SparkOptions spark;

  private record Item(
      @Nullable String tableUuid, String metadataFile, @JsonUnwrapped MaintenanceRequest request) {}

  @Override
  public void run() {
    int limit = list.limit(list.json() ? 0 : 20);
    TableHead head = table.open();
    MaintenanceSettings settings = table.config().maintenance();
    TableHealth health =
        TableHealth.of(
            head, settings, table.config().masking(), spark.dialects(head.name(), table.config()));
    Snapshot snapshot = head.metadata().currentSnapshot();
    String snapshotId = snapshot == null ? null : Long.toString(snapshot.snapshotId());
    health.problems().forEach(terminal::warn);
    if (list.json()) {
      printJson(head, snapshotId, health, limit);
    } else {
      new HealthReport(terminal).print(head.name().key(), snapshotId, health, limit);
      if (!health.requests().isEmpty()) {
        spark.caveat(head.name(), table.config()).ifPresent(terminal::note);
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
        .field("causes", health.causes())
        .finish();
  }
}
