package dev.bergwatch.cli.report;

import static dev.bergwatch.cli.report.Html.tag;
import static dev.bergwatch.cli.report.Widgets.code;

import dev.bergwatch.cli.terminal.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table in a pane of its own. With scripts on, a long one gets a search box and pages. */
final class HtmlTable {
  private static final Html NO_VALUE = tag("span.quiet", "–");

  private final List<Line> lines = new ArrayList<>();

  private record Line(Html.Element start, Row row) {}

  /** Adds a row for the caller to fill. */
  Row newRow() {
    return newRow(null, null);
  }

  /** The labels, separated by spaces, are what the pane's filter buttons choose by. */
  Row newRow(@Nullable String id, @Nullable String labels) {
    Row row = new Row();
    lines.add(new Line(tag("tr").attribute("id", id).attribute("data-labels", labels), row));
    return row;
  }

  HtmlTable addPairs(Map<String, String> pairs) {
    pairs.forEach((key, value) -> newRow().left("Key", code(key)).left("Value", code(value)));
    return this;
  }

  Html render(String ifEmpty) {
    if (lines.isEmpty()) {
      return tag("p.empty", ifEmpty);
    }
    Stream<Html> head = lines.get(0).row().cells().stream().map(HtmlTable::heading);
    Stream<Html> body =
        lines.stream()
            .map(line -> line.start().with(line.row().cells().stream().map(HtmlTable::value)));
    return tag("div.pane")
        .attribute("tabindex", 0)
        .with(tag("table", tag("thead", tag("tr", head)), tag("tbody", body)));
  }

  private static Html heading(Row.Cell cell) {
    return tag(cell.figure() ? "th.number" : "th", cell.heading());
  }

  private static Html value(Row.Cell cell) {
    return tag(
        cell.figure() ? "td.number" : "td", Objects.requireNonNullElse(cell.value(), NO_VALUE));
  }
}
