package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.history.History;
import dev.bergwatch.analysis.history.VersionRow;
import dev.bergwatch.analysis.history.Versions;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.model.digest.VersionRef;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code bergwatch history}. */
@Command(
    name = "history",
    description = {
      "List a table's metadata versions and what changed in each.",
      "They come oldest first; --limit keeps the newest."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  bergwatch history warehouse/sales/orders",
      "  bergwatch history lake.sales.orders -c bergwatch.yaml --property gc.enabled",
      "  bergwatch history warehouse/sales/orders --at '2026-02-01 09:00'"
    })
public final class HistoryCommand implements Runnable {
  private static final String NAME = "history";
  private static final int MAX_LINES_PER_VERSION = 20;

  private final Terminal terminal;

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
      description = "The properties as they were then (UTC unless it has an offset).")
  private @Nullable Instant at;

  @Option(
      names = "--no-properties",
      description = "Read no old file: only what the newest version's log tells.")
  private boolean headOnly;

  HistoryCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (headOnly && (property != null || at != null)) {
      throw CommandFailure.usage(
          "--property and --at show properties.", "Leave out --no-properties.");
    }
    int limit = ItemPrinter.limit(options);
    try (TableArgument argument = table) {
      TableHead head = argument.open();
      History history = new History(head, argument.masking());
      Versions versions =
          headOnly ? Versions.logged(head) : VersionLookup.reachable(head, terminal);
      if (at != null) {
        moment(history, versions, new VersionLookup(versions.refs()).at(at));
      } else if (property != null) {
        timeline(history, versions, property, limit);
      } else {
        all(history, versions, Math.max(0, versions.refs().size() - limit));
      }
    }
  }

  private void all(History history, Versions versions, int from) {
    TextTable columns =
        (headOnly
                ? new TextTable("TIME (UTC)", "VERSION", "SNAPSHOT", "SCHEMA", "SEQ")
                : new TextTable(
                    "TIME (UTC)", "VERSION", "SNAPSHOT", "SCHEMA", "SEQ", "WRITER", "CHANGES"))
            .alignRight("SCHEMA", "SEQ");
    ItemPrinter<VersionRow> listing =
        new ItemPrinter<>(terminal, options, NAME, columns, this::addRows);
    Warnings warnings = new Warnings(terminal, versions);
    List<VersionRef> refs = versions.refs();
    listing.skip(from);
    if (headOnly) {
      refs.subList(from, refs.size()).forEach(ref -> listing.add(() -> history.unread(ref)));
    } else {
      read(history, refs, from, refs.size(), warnings, row -> listing.add(() -> row));
    }
    warnings.finish(listing, List.of());
  }

  private void timeline(History history, Versions versions, String key, int limit) {
    PropertyTimeline timeline = new PropertyTimeline(key);
    Warnings warnings = new Warnings(terminal, versions);
    read(history, versions.refs(), 0, versions.refs().size(), warnings, timeline::add);
    List<PropertyTimeline.Item> items = timeline.items();
    int from = Math.max(0, items.size() - limit);
    ItemPrinter<PropertyTimeline.Item> listing =
        new ItemPrinter<>(
            terminal,
            options,
            NAME,
            new TextTable("TIME (UTC)", "VERSION", "CHANGE", "VALUE"),
            PropertyTimeline::row);
    listing.addAll(items.subList(from, items.size())).skip(from);
    boolean everSet = items.stream().anyMatch(item -> item.value() != null);
    warnings.finish(
        listing, everSet ? List.of() : List.of("No readable version sets " + key + "."));
  }

  private void moment(History history, Versions versions, int place) {
    VersionRef ref = versions.refs().get(place);
    ItemPrinter<VersionRow> listing =
        new ItemPrinter<>(
            terminal, options, NAME, new TextTable("PROPERTY", "VALUE"), this::addProperties);
    listing.title(
        "Version %s, current from %s UTC"
            .formatted(Versions.label(ref), Text.time(ref.lastUpdatedMs())));
    Warnings warnings = new Warnings(terminal, versions);
    read(history, versions.refs(), place, place + 1, warnings, row -> listing.add(() -> row));
    warnings.finish(listing, List.of());
  }

  private void read(
      History history,
      List<VersionRef> refs,
      int from,
      int to,
      Warnings warnings,
      Consumer<VersionRow> out) {
    AtomicInteger done = new AtomicInteger();
    history.rows(
        refs,
        from,
        to,
        row -> {
          done.incrementAndGet();
          terminal.progress(() -> "Read %s of %d versions".formatted(done, to - from));
          warnings.note(row);
          out.accept(row);
        });
  }

  private void addProperties(TextTable columns, VersionRow row) {
    Map<String, String> properties = row.properties();
    if (properties == null) {
      columns.row(property, new TextTable.Cell(Style.RED, "unknown: file " + row.status().word()));
    } else if (property != null) {
      columns.row(property, properties.getOrDefault(property, "(not set)"));
    } else {
      properties.forEach(columns::row);
    }
  }

  private void addRows(TextTable columns, VersionRow row) {
    String time = Text.time(row.ref().lastUpdatedMs());
    String label = Versions.label(row.ref());
    if (headOnly) {
      columns.row(
          time, label, row.latestSnapshotId(), row.latestSchemaId(), row.latestSequenceNumber());
      return;
    }
    List<TextTable.Cell> lines = new ArrayList<>();
    row.changesOrNone().stream().limit(MAX_LINES_PER_VERSION).map(Colours::of).forEach(lines::add);
    if (row.changesOrNone().size() > lines.size()) {
      lines.add(
          new TextTable.Cell(
              Style.DIM,
              "and %d more; --json has all".formatted(row.changesOrNone().size() - lines.size())));
    }
    if (lines.isEmpty()) {
      lines.add(
          row.warning() == null
              ? new TextTable.Cell(Style.DIM, "no visible change")
              : new TextTable.Cell(Style.RED, "file " + row.status().word()));
    }
    if (row.coalesced()) {
      lines.add(new TextTable.Cell(Style.DIM, "(since the last readable version)"));
    }
    columns.row(
        time,
        label,
        row.latestSnapshotId(),
        row.latestSchemaId(),
        row.latestSequenceNumber(),
        ChangeWords.writer(row.writer()),
        lines.get(0));
    lines.stream().skip(1).forEach(line -> columns.row("", "", "", "", "", "", line));
  }
}
