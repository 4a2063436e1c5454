package dev.bergwatch.cli.inspect;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.EventSummary;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.catalog.ViewHead;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.view.ViewReplay;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.ViewData;
import dev.bergwatch.model.event.ViewInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code history} prints of a view: the versions that its metadata still holds. */
record ViewHistory(Terminal terminal, ListOptions options, Config config) {
  private static final int SQL_SHOWN = 100;

  /**
   * One time that a version became current.
   *
   * @param changes in words
   */
  record Item(String time, String changes, @JsonUnwrapped ViewInfo view) {}

  /**
   * @param at for the version that was current then, with its whole SQL
   */
  void print(ViewHead view, @Nullable Instant at) {
    List<Item> items = new ArrayList<>();
    try (ViewReplay replay = new ViewReplay(config.viewSource())) {
      replay.run(view, Start.EARLIEST, event -> itemOf(event).ifPresent(items::add));
    }
    ItemPrinter<Item> printer =
        new ItemPrinter<>(terminal, options, "view-history", ViewHistory::addRows);
    if (at == null) {
      int from = Math.max(0, items.size() - ItemPrinter.limit(options));
      int oldest = items.get(0).view().versionId();
      printer.skip(from).addAll(items.subList(from, items.size()));
      printer.finish(
          oldest > 1 ? "The view keeps nothing before version %d.".formatted(oldest) : null);
      return;
    }
    Item then =
        items.stream()
            .filter(item -> !Instant.parse(item.time()).isAfter(at))
            .reduce((older, newer) -> newer)
            .orElseThrow(
                () ->
                    CommandFailure.notFound(
                        "The view keeps no version from that time.",
                        "Its oldest is from " + items.get(0).time() + "."));
    printer.add(() -> then);
    printer.finish(then.view().sql().lines().toArray(String[]::new));
  }

  private static Optional<Item> itemOf(Event encoded) {
    ChangeEvent event = encoded.decode();
    if (!(event.data() instanceof ViewData data)) {
      return Optional.empty();
    }
    String changes =
        EventSummary.of(event.type().shortName(), EventJson.tree(encoded.json()).path("data"));
    return Optional.of(
        new Item(
            EventJson.time(event.time().toEpochMilli()),
            changes.replaceFirst("^version \\d+, ", ""),
            data.view()));
  }

  private static void addRows(TextTable rows, Item item) {
    ViewInfo view = item.view();
    rows.newRow()
        .left("TIME (UTC)", Text.time(Instant.parse(item.time()).toEpochMilli()))
        .right("VERSION", view.versionId())
        .left("WRITER", ChangeWords.writer(view.writer()))
        .left("CHANGES", item.changes());
    rows.row(
        "",
        "",
        "",
        Style.DIM.of(Text.shorten(view.sql().strip().replaceAll("\\s+", " "), SQL_SHOWN)));
  }
}
