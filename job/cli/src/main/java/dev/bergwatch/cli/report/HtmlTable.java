package dev.bergwatch.cli.report;

import static dev.bergwatch.analysis.html.Html.tag;
import static java.util.Objects.requireNonNullElse;

import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.analysis.html.Widgets;
import dev.bergwatch.cli.terminal.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table in a pane of its own. With scripts on, its figures can be sorted, and a long one gets a
 * search box and pages.
 */
final class HtmlTable {
  private final List<Line> lines = new ArrayList<>();

  private record Line(Html.Element start, Row row) {}

  /** Adds a row for the caller to fill. */
  Row newRow() {
    return add(tag("tr"));
  }

  /** The labels, separated by spaces, are what the pane's filter buttons choose by. */
  Row newRow(@Nullable String id, String labels) {
    return add(tag("tr").attribute("id", id).attribute("data-labels", labels));
  }

  /** A row about one of a Parquet file's row groups, which the pane lets its reader pick. */
  Row newRowInGroup(int rowGroup) {
    return add(tag("tr").attribute("data-group", rowGroup));
  }

  HtmlTable addPairs(Map<String, String> pairs) {
    pairs.forEach(
        (key, value) -> newRow().left("Key", Widgets.code(key)).left("Value", Widgets.code(value)));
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

  private Row add(Html.Element start) {
    Row row = new Row();
    lines.add(new Line(start, row));
    return row;
  }

  private static Html heading(Row.Cell cell) {
    return tag(cell.figure() ? "th.number" : "th", cell.heading());
  }

  private static Html value(Row.Cell cell) {
    return tag(cell.figure() ? "td.number" : "td")
        .attribute("data-label", cell.heading())
        .attribute("data-order", cell.order())
        .with(requireNonNullElse(cell.value(), Widgets.NO_VALUE));
  }
}
