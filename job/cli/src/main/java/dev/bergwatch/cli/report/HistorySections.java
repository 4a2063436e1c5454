package dev.bergwatch.cli.report;

import static dev.bergwatch.analysis.html.Html.tag;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.bergwatch.analysis.history.VersionRow;
import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.analysis.html.Widgets;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.ColumnWords;
import dev.bergwatch.cli.terminal.Row;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;

/** The report's lists of versions, of schema changes and of property changes, newest first. */
record HistorySections(List<VersionSummary> newestFirst, TableMetadata head, Masking masking) {
  /** About 6 MB of page. */
  private static final int MAX_ROWS = 20_000;

  private static final int MAX_COLUMNS = 5_000;

  Html versions() {
    HtmlTable table = new HtmlTable();
    for (VersionSummary version : newestFirst.subList(0, Math.min(MAX_ROWS, newestFirst.size()))) {
      List<VersionSummary.Line> lines = version.lines();
      String looks =
          lines.stream()
              .flatMap(VersionSummary.Line::labels)
              .distinct()
              .collect(Collectors.joining(" "));
      Stream<Html> changes =
          lines.stream().map(line -> Widgets.change(line.look(), line.breaking(), line.text()));
      dated(table.newRow(version.anchor(), looks), version, false)
          .left("Writer", version.writer())
          .left("Changes", lines.isEmpty() ? tag("span.quiet", "no visible change") : changes);
    }
    return Html.of(
        table.render(""), Widgets.cut(MAX_ROWS, newestFirst.size(), "newest", "history"));
  }

  Html schema() {
    HtmlTable columns = new HtmlTable();
    Schema schema = head.schema();
    List<ColumnWords> fields = ColumnWords.allOf(schema);
    for (ColumnWords column : Iterables.limit(fields, MAX_COLUMNS)) {
      columns
          .newRow()
          .right("Id", column.id())
          .left("Column", Widgets.code(column.path()))
          .left("Type", Widgets.code(column.type()))
          .left("Rules", Widgets.rules(column))
          .left("Comment", column.comment());
    }
    JsonNode spec = EventJson.tree(PartitionSpecParser.toJson(head.spec()));
    JsonNode order = EventJson.tree(SortOrderParser.toJson(head.sortOrder()));
    return Html.of(
        tag("h3", "Now"),
        columns.render("The table has no columns."),
        Widgets.cut(MAX_COLUMNS, fields.size(), "first", "replay"),
        Widgets.note(ChangeWords.layout(spec, order, schema)),
        history(VersionSummary::fields, HistorySections::fieldChange, "the schema"));
  }

  Html properties() {
    HtmlTable now = new HtmlTable().addPairs(masking.properties(head.properties()));
    return Html.of(
        tag("h3", "Now"),
        now.render("The table has no properties."),
        history(VersionSummary::properties, HistorySections::propertyChange, "a property"));
  }

  /** The newest changes of one kind. */
  private <T> Html history(
      Function<VersionSummary, List<T>> kind, BiConsumer<Row, T> fill, String what) {
    HtmlTable changes = new HtmlTable();
    long count = 0;
    for (VersionSummary version : newestFirst) {
      for (T change : kind.apply(version)) {
        if (count++ < MAX_ROWS) {
          fill.accept(dated(changes.newRow(), version, version.coalesced()), change);
        }
      }
    }
    return Html.of(
        tag("h3", "History"),
        changes.render("No readable version changed " + what + "."),
        Widgets.cut(MAX_ROWS, count, "newest", "history"));
  }

  private static void fieldChange(Row row, FieldChange field) {
    Html badge = field.breaking() ? Widgets.badge("breaking", "breaking") : null;
    row.left("Column", Widgets.code(field.path()))
        .left("Change", Html.of(ChangeWords.field(field), " ", badge));
  }

  private static void propertyChange(Row row, PropertyChange property) {
    row.left("Key", Widgets.code(property.key()))
        .left("Before", Widgets.changed(property.before(), property.after()))
        .left("After", Widgets.changed(property.after(), property.before()));
  }

  private static Row dated(Row row, VersionSummary version, boolean uncertain) {
    Html time = Widgets.time(version.timeMs());
    return row.left(
            "Time",
            uncertain ? Html.of("by ", time, tag("div.detail", VersionRow.COALESCED)) : time)
        .left("Version", tag("code.fixed", version.label()));
  }
}
