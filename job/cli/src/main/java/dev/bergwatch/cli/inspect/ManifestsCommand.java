package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.model.event.ManifestInfo;
import java.util.List;
import org.apache.iceberg.Snapshot;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code bergwatch inspect manifests}. */
@Command(
    name = "manifests",
    description = "List a snapshot's manifests, with their counts and partition ranges.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  bergwatch inspect manifests warehouse/sales/orders",
      "  bergwatch inspect manifests lake.sales.orders -c bergwatch.yaml --ref audit"
    })
final class ManifestsCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private TableArgument table;
  @Mixin private SnapshotChoice choice;
  @Mixin private ListOptions options;

  ManifestsCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    TextTable columns =
        new TextTable(
                "MANIFEST",
                "CONTENT",
                "SIZE",
                "SEQ",
                "ADDED",
                "EXISTING",
                "DELETED",
                "REUSED",
                "PARTITIONS")
            .alignRight("SIZE", "SEQ", "ADDED", "EXISTING", "DELETED");
    ItemPrinter<ManifestItem> listing =
        new ItemPrinter<>(terminal, options, "inspect-manifests", columns, ManifestsCommand::row);
    try (TableArgument argument = table) {
      TableHead head = argument.open();
      Snapshot snapshot = choice.of(head);
      List<ManifestItem> items =
          snapshot == null ? List.of() : ManifestItem.of(head, snapshot, argument.masking());
      long reused = items.stream().filter(item -> Boolean.TRUE.equals(item.reused())).count();
      String closing =
          "%s, %s reused from earlier snapshots."
              .formatted(Text.count(items.size(), "manifest"), Text.number(reused));
      SnapshotChoice.introduce(listing, head, snapshot)
          .addAll(items)
          .finish(snapshot == null ? List.of() : List.of(closing));
    }
  }

  private static void row(TextTable table, ManifestItem item) {
    ManifestInfo info = item.info();
    table.row(
        Locations.fileName(info.path()),
        info.content(),
        Text.size(info.sizeBytes()),
        info.sequenceNumber(),
        info.addedFiles(),
        info.existingFiles(),
        info.deletedFiles(),
        item.reused() == null
            ? null
            : item.reused() ? "yes" : new TextTable.Cell(Style.GREEN, "new"),
        info.partitions().isEmpty() ? null : item.ranges());
  }
}
