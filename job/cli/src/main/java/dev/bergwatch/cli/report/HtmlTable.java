package dev.bergwatch.cli.report;

import static dev.bergwatch.cli.report.Html.tag;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table in a pane of its own. With scripts on, a long one gets a search box and pages. */
final class HtmlTable {
  private final List<String> headings;
  private final Set<String> numeric = new HashSet<>();
  private final List<Html> rows = new ArrayList<>();

  HtmlTable(String... headings) {
    this.headings = List.of(headings);
  }

  /** Names, by heading, the columns that hold figures. */
  HtmlTable alignRight(String... columns) {
    numeric.addAll(List.of(columns));
    return this;
  }

  HtmlTable row(@Nullable Object... cells) {
    return labelledRow(null, null, cells);
  }

  /** The labels, separated by spaces, are what the pane's filter buttons choose by. */
  HtmlTable labelledRow(@Nullable String id, @Nullable String labels, @Nullable Object... cells) {
    Stream<Html> line =
        IntStream.range(0, cells.length)
            .mapToObj(i -> cell("td", i, cells[i] == null ? tag("span.quiet", "–") : cells[i]));
    rows.add(tag("tr").attribute("id", id).attribute("data-labels", labels).with(line));
    return this;
  }

  Html render(String ifEmpty) {
    if (rows.isEmpty()) {
      return tag("p.empty", ifEmpty);
    }
    Stream<Html> head =
        IntStream.range(0, headings.size()).mapToObj(i -> cell("th", i, headings.get(i)));
    return tag("div.pane")
        .attribute("tabindex", 0)
        .with(tag("table", tag("thead", tag("tr", head)), tag("tbody", rows)));
  }

  private Html cell(String name, int column, @Nullable Object content) {
    return tag(numeric.contains(headings.get(column)) ? name + ".number" : name, content);
  }
}
