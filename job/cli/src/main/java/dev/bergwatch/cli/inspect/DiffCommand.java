package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.history.VersionDiff;
import dev.bergwatch.analysis.history.VersionRow;
import dev.bergwatch.analysis.history.Versions;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.DescribedChange;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.Terminal.Styled;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.SchemaChange;
import dev.bergwatch.model.event.SnapshotInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Show the net change between two versions or times.",
    footer = {
      "  bergwatch diff warehouse/sales/orders 3 7",
      "  bergwatch diff warehouse/sales/orders 2026-02-01 '2026-02-03 12:00'",
      "  bergwatch diff lake.sales.orders head~5 head -c bergwatch.yaml --json"
    })
public final class DiffCommand extends Subcommand implements Runnable {

  @Mixin private TableArgument table;
  @Mixin private ListOptions options;

  @Parameters(
      index = "1",
      paramLabel = "FROM",
      description =
          "A version's number, name or file; a time (UTC unless it has an offset); first, head or head~N.")
  private String from;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "TO",
      description = "The same. Default: head.")
  private String to = "head";

  private record Side(
      String file, String timestamp, @Nullable String snapshotId, TableSize totals) {
    static Side of(TableVersion version) {
      Snapshot current = version.metadata().currentSnapshot();
      return new Side(
          version.ref().location(),
          EventJson.time(version.ref().lastUpdatedMs()),
          current == null ? null : Long.toString(current.snapshotId()),
          TableSize.of(current));
    }
  }

  @Override
  public void run() {
    TableHead head = table.open();
    Versions versions = VersionLookup.reachable(head, terminal);
    if (versions.warning() != null) {
      terminal.warn(versions.warning());
    }
    VersionLookup lookup = new VersionLookup(versions.refs());
    TableVersion before = read(head, versions.refs().get(lookup.find(from)));
    TableVersion after = read(head, versions.refs().get(lookup.find(to)));
    VersionDiff diff = new VersionDiff(table.masking());
    // New snapshots can be many, and must not push the rarer changes past the limit.
    List<DescribedChange> changes =
        diff.between(diff.digest(before), diff.digest(after), after.metadata()).stream()
            .sorted(Comparator.comparing(change -> change.data() instanceof SnapshotInfo))
            .toList();
    NetFiles files = NetFiles.between(head.storage(), before.metadata(), after.metadata());
    new ItemPrinter<DescribedChange>(terminal, options, "diff", DiffCommand::addRows)
        .title("From " + describe(before.ref()) + " to " + describe(after.ref()))
        .field("from", Side.of(before))
        .field("to", Side.of(after))
        .field("files", files)
        .addAll(changes)
        .finish(
            changes.isEmpty() ? "No difference." : closing(Side.of(before), Side.of(after), files));
  }

  private static void addRows(TextTable rows, DescribedChange change) {
    Styled words = Colours.of(change);
    Consumer<Object> add = what -> rows.newRow().left("CHANGE", change.type()).left("WHAT", what);
    if (change.data() instanceof SchemaChange schema) {
      for (FieldChange field : schema.changes()) {
        add.accept(
            words.style().of(ChangeWords.field(field) + (field.breaking() ? " (breaking)" : "")));
      }
    } else if (change.data() instanceof SnapshotInfo snapshot) {
      String writer = ChangeWords.writer(snapshot.writer());
      add.accept(
          snapshot.snapshotId() + " " + words.text() + (writer == null ? "" : ", by " + writer));
    } else {
      add.accept(words);
    }
  }

  private static TableVersion read(TableHead head, VersionRef ref) {
    try {
      return head.read(ref);
    } catch (LostFileException e) {
      throw CommandFailure.failed(
          VersionRow.Status.of(e).word(),
          Failures.describe(e) + ".",
          "Choose another version; bergwatch history shows which can be read.");
    }
  }

  private static String closing(Side before, Side after, @Nullable NetFiles files) {
    if (Objects.equals(before.snapshotId(), after.snapshotId())) {
      return "On main: the same snapshot.";
    }
    Long rowsBefore = before.totals().records();
    Long rowsAfter = after.totals().records();
    return "On main: "
        + (files == null ? "the files can no longer be compared" : files.words())
        + (rowsBefore == null || rowsAfter == null
            ? "."
            : "; rows in data files %s → %s."
                .formatted(Text.number(rowsBefore), Text.number(rowsAfter)));
  }

  private static String describe(VersionRef ref) {
    return "%s (%s UTC)".formatted(Versions.label(ref), Text.time(ref.lastUpdatedMs()));
  }
}
