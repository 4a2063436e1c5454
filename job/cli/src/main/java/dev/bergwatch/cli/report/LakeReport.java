package dev.bergwatch.cli.report;

import static dev.bergwatch.analysis.html.Html.tag;

import com.google.common.collect.Iterables;
import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.analysis.html.Widgets;
import dev.bergwatch.analysis.text.Text;
import java.util.List;
import java.util.stream.Collectors;

/** The page of {@code bergwatch lake}. */
record LakeReport(LakeOverview lake) {
  /** About 10 MB of page. */
  private static final int MAX_ROWS = 20_000;

  HtmlPage build(int limit) {
    int shown = Math.min(limit, MAX_ROWS);
    HtmlTable rows = new HtmlTable();
    Iterables.limit(lake.tables(), shown).forEach(table -> addRow(rows, table));
    HtmlPage page =
        new HtmlPage("Iceberg tables", "The lake", "The watched tables that match " + lake.glob());
    lake.warnings().forEach(page::warning);
    return page.figure("Tables", Text.number(lake.tables().size()), Text.size(lake.bytes()))
        .figure("Unreadable", Text.number(lake.unreadable()), "tables")
        .figure("Policies", Text.number(lake.breakingPolicies()), "tables break one")
        .figure("Maintenance", Text.number(lake.needingMaintenance()), "tables need it")
        .section(
            "Tables",
            rows.render("No table could be listed."),
            Widgets.cut(shown, lake.tables().size(), "worst", "lake --json"),
            Widgets.note("Worst first. bergwatch health TABLE gives the statements to run."));
  }

  private static void addRow(HtmlTable rows, TableOverview table) {
    List<TableOverview.Problem> problems = table.problems();
    String kinds =
        problems.stream().map(TableOverview.Problem::kind).collect(Collectors.joining(" "));
    Long lastCommitMs = table.lastCommitMs();
    rows.newRow(null, kinds)
        .left("Table", Widgets.code(table.table()))
        .size("Size", table.size().bytes())
        .number("Files", table.size().dataFiles())
        .ordered(
            "Last commit", lastCommitMs == null ? null : Widgets.time(lastCommitMs), lastCommitMs)
        .left("Problems", problems.isEmpty() ? null : problems.stream().map(LakeReport::line));
  }

  private static Html line(TableOverview.Problem problem) {
    return tag(
        "div.wraps",
        Widgets.badge(problem.grave() ? "breaking" : "attention", problem.kind()),
        problem.text());
  }
}
