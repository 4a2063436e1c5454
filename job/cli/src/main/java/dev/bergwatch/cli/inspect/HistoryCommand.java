package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.history.History;
import dev.bergwatch.analysis.history.VersionRow;
import dev.bergwatch.analysis.history.Versions;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.Row;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.Terminal.Styled;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.ViewHead;
import dev.bergwatch.model.digest.VersionRef;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "history",
    description = {
      "List a table's or a view's versions and what changed in each.",
      "They come oldest first; --limit keeps the newest."
    },
    footer = {
      "  bergwatch history warehouse/sales/orders",
      "  bergwatch history lake.sales.orders -c bergwatch.yaml --property gc.enabled",
      "  bergwatch history warehouse/sales/orders --at '2026-02-01 09:00'"
    })
public final class HistoryCommand extends Subcommand implements Runnable {
  private static final int MAX_LINES_PER_VERSION = 20;

  @Mixin private TableArgument table;
  @Mixin private ListOptions options;

  @Option(
      names = "--property",
      paramLabel = "KEY",
      description = "Only the versions that changed this property.")
  private @Nullable String property;

  @Option(
      names = "--at",
      paramLabel = "TIME",
      description =
          "The properties, or a view's SQL, as they were then (UTC unless it has an offset).")
  private @Nullable Instant at;

  @Option(
      names = "--no-properties",
      description = "Read no old file: only what the newest version's log tells.")
  private boolean headOnly;

  @Override
  public void run() {
    if (headOnly && (property != null || at != null)) {
      throw CommandFailure.usage(
          "--property and --at show properties.", "Leave out --no-properties.");
    }
    int limit = ItemPrinter.limit(options);
    table.open(head -> ofTable(head, limit), this::ofView);
  }

  private void ofView(ViewHead view) {
    if (property != null) {
      throw CommandFailure.usage(
          "A view keeps no history of its properties.",
          "Leave out --property; --json has today's.");
    }
    new ViewHistory(terminal, options, table.config()).print(view, at);
  }

  private void ofTable(TableHead head, int limit) {
    History history = new History(head, table.masking());
    Versions versions = headOnly ? Versions.logged(head) : VersionLookup.reachable(head, terminal);
    HistoryReader reader = new HistoryReader(terminal, history, versions);
    List<VersionRef> refs = versions.refs();
    if (at != null) {
      int place = new VersionLookup(refs).at(at);
      VersionRef ref = refs.get(place);
      ItemPrinter<VersionRow> printer = printer(this::addProperties);
      printer.title(
          "Version %s, current from %s UTC"
              .formatted(Versions.label(ref), Text.time(ref.lastUpdatedMs())));
      reader.read(place, place + 1, row -> printer.add(() -> row));
      reader.finish(printer);
    } else if (property != null) {
      timeline(reader, refs.size(), property, limit);
    } else {
      int from = Math.max(0, refs.size() - limit);
      ItemPrinter<VersionRow> printer = printer(this::addRows).skip(from);
      if (headOnly) {
        refs.subList(from, refs.size()).forEach(ref -> printer.add(() -> history.unread(ref)));
      } else {
        reader.read(from, refs.size(), row -> printer.add(() -> row));
      }
      reader.finish(printer);
    }
  }

  private void timeline(HistoryReader reader, int versions, String key, int limit) {
    PropertyTimeline timeline = new PropertyTimeline(key);
    reader.read(0, versions, timeline::add);
    List<PropertyTimeline.Item> items = timeline.items();
    int from = Math.max(0, items.size() - limit);
    ItemPrinter<PropertyTimeline.Item> printer = printer(PropertyTimeline::row);
    printer.addAll(items.subList(from, items.size())).skip(from);
    boolean everSet = items.stream().anyMatch(item -> item.value() != null);
    reader.finish(printer, everSet ? null : "No readable version sets " + key + ".");
  }

  private <T> ItemPrinter<T> printer(BiConsumer<TextTable, T> addRows) {
    return new ItemPrinter<>(terminal, options, "history", addRows);
  }

  private void addProperties(TextTable rows, VersionRow row) {
    BiConsumer<@Nullable String, Object> add =
        (key, value) -> rows.newRow().left("PROPERTY", key).left("VALUE", value);
    Map<String, String> properties = row.properties();
    if (properties == null) {
      add.accept(property, Style.RED.of("unknown: file " + row.status().word()));
    } else if (property != null) {
      add.accept(property, properties.getOrDefault(property, "(not set)"));
    } else {
      properties.forEach(add);
    }
  }

  private void addRows(TextTable columns, VersionRow row) {
    Row first =
        columns
            .newRow()
            .left("TIME (UTC)", Text.time(row.ref().lastUpdatedMs()))
            .left("VERSION", row.label())
            .left("SNAPSHOT", row.latestSnapshotId())
            .right("SCHEMA", row.latestSchemaId())
            .right("SEQ", row.latestSequenceNumber());
    if (headOnly) {
      return;
    }
    List<Styled> lines = new ArrayList<>();
    row.changesOrNone().stream().limit(MAX_LINES_PER_VERSION).map(Colours::of).forEach(lines::add);
    int more = row.changesOrNone().size() - lines.size();
    if (more > 0) {
      lines.add(Style.DIM.of("and " + more + " more; --json has all"));
    }
    if (lines.isEmpty()) {
      lines.add(
          row.warning() == null
              ? Style.DIM.of("no visible change")
              : Style.RED.of("file " + row.status().word()));
    }
    if (row.coalesced()) {
      lines.add(Style.DIM.of(VersionRow.COALESCED));
    }
    first.left("WRITER", ChangeWords.writer(row.writer())).left("CHANGES", lines.get(0));
    lines.stream().skip(1).forEach(line -> columns.row("", "", "", "", "", "", line));
  }
}
