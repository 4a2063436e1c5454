package dev.bergwatch.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.manifest.FileJson;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestLists;
import dev.bergwatch.connectors.manifest.ManifestReader;
import dev.bergwatch.connectors.scan.filter.BadFilterException;
import dev.bergwatch.connectors.scan.filter.FilterParser;
import dev.bergwatch.connectors.scan.filter.FilteredScan;
import dev.bergwatch.connectors.scan.filter.ScanCounts;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "files",
    description =
        "List a snapshot's live files, those that a filter keeps, or one manifest's entries.",
    footer = {
      "  bergwatch inspect files sales/orders --column amount",
      "  bergwatch inspect files sales/orders --where \"order_ts >= '2026-02-01'\"",
      "  bergwatch inspect files sales/orders --manifest 4f2a --json"
    })
final class FilesCommand extends Subcommand implements Runnable {
  private static final int BOUNDS_SHOWN = 2;

  @Mixin private TableArgument table;
  @Mixin private SnapshotChoice choice;
  @Mixin private ListOptions options;

  @Option(
      names = "--where",
      paramLabel = "EXPR",
      description =
          "Only the files that a scan with this SQL condition would open. Times are UTC unless they have an offset.")
  private @Nullable String where;

  @Option(
      names = "--manifest",
      paramLabel = "PATH",
      description =
          "The raw entries of one manifest, deleted ones too. The start of its file name is enough.")
  private @Nullable String manifest;

  @Option(
      names = "--column",
      paramLabel = "NAME",
      description = "Show this column's bounds in the table. May be repeated.")
  private List<String> columns = new ArrayList<>();

  @Override
  public void run() {
    if (where != null && manifest != null) {
      throw CommandFailure.usage(
          "--manifest shows raw entries, which --where does not filter.", "Give one of them.");
    }
    TableHead head = table.open();
    Snapshot snapshot = choice.of(head);
    requireColumns(head.metadata());
    if (manifest == null) {
      files(head, snapshot);
    } else {
      List<Snapshot> places =
          choice.given()
              ? Stream.ofNullable(snapshot).toList()
              : ManifestSearch.likeliestFirst(head.metadata());
      entries(head, ManifestSearch.find(head.storage(), places, manifest, terminal));
    }
  }

  private void files(TableHead head, @Nullable Snapshot snapshot) {
    Schema schema = choice.schema(head.metadata(), snapshot);
    Expression filter = where == null ? null : parse(where, schema);
    List<String> bounded =
        filter == null || !columns.isEmpty() ? columns : namesIn(filter, schema, head.metadata());
    ItemPrinter<FileItem> printer =
        printer((rows, item) -> item.fill(rows.newRow(), bounded, BOUNDS_SHOWN));
    SnapshotChoice.introduce(printer, head, snapshot);
    List<ListedManifest> manifests =
        snapshot == null ? List.of() : new ManifestLists(head.storage()).of(snapshot);
    AtomicLong opened = new AtomicLong();
    AtomicLong bytes = new AtomicLong();
    FilteredScan.Visitor visitor =
        (listed, reader) -> {
          opened.incrementAndGet();
          terminal.progress(() -> "Reading manifest %s of %d".formatted(opened, manifests.size()));
          FileJson json =
              reader.json(head.metadata(), requireNonNull(snapshot).snapshotId(), table.masking());
          return entry -> {
            bytes.addAndGet(entry.sizeBytes());
            printer.add(() -> FileItem.of(listed, entry, json));
          };
        };
    if (filter == null) {
      long files = FilteredScan.all(head, manifests, visitor).filesKept();
      printer.finish(
          "%s, %s, in %s."
              .formatted(
                  Text.count(files, "file"),
                  Text.size(bytes.get()),
                  Text.count(manifests.size(), "manifest")));
    } else {
      ScanCounts counts = FilteredScan.matching(head, manifests, schema, filter, visitor);
      printer
          .field("scan", ScanSummary.json(requireNonNull(where), counts))
          .finish(ScanSummary.words(counts));
    }
  }

  private void entries(TableHead head, ManifestSearch.Hit hit) {
    ItemPrinter<FileItem> printer =
        printer((rows, item) -> item.fillAsEntry(rows.newRow(), columns));
    SnapshotChoice.introduce(printer, head, hit.snapshot())
        .title("Manifest " + hit.manifest().path());
    try (ManifestReader reader = ManifestReader.open(head.storage(), hit.manifest())) {
      FileJson json = reader.json(head.metadata(), hit.snapshot().snapshotId(), table.masking());
      while (reader.next()) {
        printer.add(() -> FileItem.of(hit.manifest(), reader.entry(), json));
      }
    }
    printer.finish();
  }

  private ItemPrinter<FileItem> printer(BiConsumer<TextTable, FileItem> addRow) {
    return new ItemPrinter<>(terminal, options, "inspect-files", addRow);
  }

  private void requireColumns(TableMetadata metadata) {
    Set<String> known = new TreeSet<>();
    metadata.schemas().forEach(schema -> known.addAll(schema.idToName().values()));
    for (String column : columns) {
      if (!known.contains(column)) {
        throw CommandFailure.usage(
            "The table has no column " + column + ".", Spelling.advice(column, known));
      }
    }
  }

  /** By the names that files' statistics are listed under, which are today's. */
  private static List<String> namesIn(Expression filter, Schema schema, TableMetadata metadata) {
    Columns names = Columns.of(metadata, Masking.DEFAULT);
    return Binder.boundReferences(schema.asStruct(), List.of(filter), true).stream()
        .map(id -> String.valueOf(names.column(id).name()))
        .toList();
  }

  private static Expression parse(String where, Schema schema) {
    try {
      return FilterParser.parse(where, schema);
    } catch (BadFilterException e) {
      throw CommandFailure.usage("Cannot use --where: " + e.getMessage() + ".", e.fix());
    }
  }
}
