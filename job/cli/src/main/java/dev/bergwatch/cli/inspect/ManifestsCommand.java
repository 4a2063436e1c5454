package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.model.event.ManifestInfo;
import java.util.List;
import org.apache.iceberg.Snapshot;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "manifests",
    description = "List a snapshot's manifests, with their counts and partition ranges.",
    footer = {
      "  bergwatch inspect manifests warehouse/sales/orders",
      "  bergwatch inspect manifests lake.sales.orders -c bergwatch.yaml --ref audit"
    })
final class ManifestsCommand extends Subcommand implements Runnable {

  @Mixin private TableArgument table;
  @Mixin private SnapshotChoice choice;
  @Mixin private ListOptions options;

  @Override
  public void run() {
    ItemPrinter<ManifestItem> printer =
        new ItemPrinter<>(terminal, options, "inspect-manifests", ManifestsCommand::row);
    TableHead head = table.open();
    Snapshot snapshot = choice.of(head);
    List<ManifestItem> items =
        snapshot == null ? List.of() : ManifestItem.of(head, snapshot, table.masking());
    long reused = items.stream().filter(item -> Boolean.TRUE.equals(item.reused())).count();
    String closing =
        "%s, %s reused from earlier snapshots."
            .formatted(Text.count(items.size(), "manifest"), Text.number(reused));
    SnapshotChoice.introduce(printer, head, snapshot)
        .addAll(items)
        .finish(snapshot == null ? null : closing);
  }

  private static void row(TextTable table, ManifestItem item) {
    ManifestInfo info = item.info();
    Boolean reused = item.reused();
    table
        .newRow()
        .left("MANIFEST", Locations.fileName(info.path()))
        .left("CONTENT", info.content())
        .size("SIZE", info.sizeBytes())
        .right("SEQ", info.sequenceNumber())
        .right("ADDED", info.addedFiles())
        .right("EXISTING", info.existingFiles())
        .right("DELETED", info.deletedFiles())
        .left("REUSED", reused == null ? null : reused ? "yes" : Style.GREEN.of("new"))
        .left("PARTITIONS", item.ranges());
  }
}
