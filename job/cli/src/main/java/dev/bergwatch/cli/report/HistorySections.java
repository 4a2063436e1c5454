package dev.bergwatch.cli.report;

import static dev.bergwatch.cli.report.Html.tag;

import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The report's lists of versions, of schema changes and of property changes, newest first. */
final class HistorySections {
  /** About 6 MB of page. */
  private static final int MAX_ROWS = 20_000;

  private static final int MAX_COLUMNS = 5_000;

  private final List<Moment> newestFirst;
  private final TableMetadata head;
  private final Masking masking;

  HistorySections(List<Moment> moments, TableMetadata head, Masking masking) {
    this.newestFirst = new ArrayList<>(moments);
    this.head = head;
    this.masking = masking;
    Collections.reverse(newestFirst);
  }

  Html versions() {
    HtmlTable table = new HtmlTable("Time", "Version", "Writer", "Changes");
    for (Moment moment : newestFirst.subList(0, Math.min(MAX_ROWS, newestFirst.size()))) {
      table.labelledRow(
          moment.anchor(),
          moment.lines().stream()
              .map(Moment.Line::look)
              .distinct()
              .collect(Collectors.joining(" ")),
          Parts.time(moment.timeMs()),
          label(moment),
          moment.writer(),
          moment.lines().isEmpty()
              ? tag("span.quiet", "no visible change")
              : moment.lines().stream().map(line -> tag("div.change." + line.look(), line.text())));
    }
    return Html.of(table.render(""), Parts.cut(MAX_ROWS, newestFirst.size(), "newest", "history"));
  }

  Html schema() {
    HtmlTable columns = new HtmlTable("Id", "Column", "Type", "Rules", "Comment").alignRight("Id");
    Schema schema = head.schema();
    List<Types.NestedField> fields =
        schema.columns().stream().flatMap(HistorySections::withChildren).toList();
    for (Types.NestedField field : fields.subList(0, Math.min(MAX_COLUMNS, fields.size()))) {
      Type type = field.type();
      columns.row(
          field.fieldId(),
          Parts.code(schema.findColumnName(field.fieldId())),
          Parts.code(
              type.isNestedType()
                  ? type.typeId().name().toLowerCase(Locale.ROOT)
                  : type.toString()),
          Html.of(
              field.isRequired() ? Parts.badge("plain", "required") : null,
              schema.identifierFieldIds().contains(field.fieldId())
                  ? Parts.badge("schema", "identifier")
                  : null),
          field.doc() == null ? "" : Text.shorten(field.doc(), 400));
    }
    HtmlTable changes = new HtmlTable("Time", "Version", "Column", "Change");
    long count =
        addChanges(
            Moment::fields,
            (moment, field) ->
                changes.row(
                    Parts.time(moment.timeMs()),
                    label(moment),
                    Parts.code(field.path()),
                    Html.of(
                        ChangeWords.field(field),
                        " ",
                        field.breaking() ? Parts.badge("breaking", "breaking") : null)));
    return Html.of(
        tag("h3", "Now"),
        columns.render("The table has no columns."),
        Parts.cut(MAX_COLUMNS, fields.size(), "first", "replay"),
        Parts.note(
            "Partitioning: %s. Sort order: %s."
                .formatted(
                    ChangeWords.terms(
                        EventJson.tree(PartitionSpecParser.toJson(head.spec())), schema),
                    ChangeWords.terms(
                        EventJson.tree(SortOrderParser.toJson(head.sortOrder())), schema))),
        tag("h3", "History"),
        changes.render("No readable version changed the schema."),
        Parts.cut(MAX_ROWS, count, "newest", "history"));
  }

  Html properties() {
    HtmlTable now = new HtmlTable("Key", "Value");
    masking
        .properties(head.properties())
        .forEach((key, value) -> now.row(Parts.code(key), Parts.code(value)));
    HtmlTable changes = new HtmlTable("Time", "Version", "Key", "Before", "After");
    long count =
        addChanges(
            Moment::properties,
            (moment, property) ->
                changes.row(
                    Parts.time(moment.timeMs()),
                    label(moment),
                    Parts.code(property.key()),
                    Parts.code(property.before()),
                    Parts.code(property.after())));
    return Html.of(
        tag("h3", "Now"),
        now.render("The table has no properties."),
        tag("h3", "History"),
        changes.render("No readable version changed a property."),
        Parts.cut(MAX_ROWS, count, "newest", "history"));
  }

  /** Returns how many there are, of which the newest are added. */
  private <T> long addChanges(Function<Moment, List<T>> kind, BiConsumer<Moment, T> add) {
    long count = 0;
    for (Moment moment : newestFirst) {
      for (T change : kind.apply(moment)) {
        if (count++ < MAX_ROWS) {
          add.accept(moment, change);
        }
      }
    }
    return count;
  }

  private static Stream<Types.NestedField> withChildren(Types.NestedField field) {
    List<Types.NestedField> children =
        field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
    return Stream.concat(
        Stream.of(field), children.stream().flatMap(HistorySections::withChildren));
  }

  private static Html label(Moment moment) {
    return tag("code.fixed", moment.label());
  }
}
