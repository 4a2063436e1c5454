package dev.bergwatch.console.web;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.analysis.html.Timeline;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.ColumnWords;
import dev.bergwatch.analysis.text.DescribedChange;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.console.query.Change;
import dev.bergwatch.console.query.ChangeQuery;
import dev.bergwatch.console.query.Growth;
import dev.bergwatch.console.query.Page;
import dev.bergwatch.console.query.Paging;
import dev.bergwatch.console.query.TableDetail;
import dev.bergwatch.console.query.TableItem;
import dev.bergwatch.console.query.Tables;
import dev.bergwatch.console.store.Latest;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.SnapshotInfo;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A table's page.
 *
 * @param namesakes the other tables that have or have had the name that was asked for
 * @param chart null if the console has no event of it
 * @param sampled whether the chart leaves out some of a long history
 */
public record TableView(
    String askedName,
    TableDetail detail,
    List<TableItem> namesakes,
    Page<Change> changes,
    @Nullable Html chart,
    boolean sampled) {
  /** Of columns, and of properties. */
  public static final int MAX_ROWS = 2_000;

  private static final int MAX_MARKS = 300;
  private static final int MAX_NAMESAKES = 10;

  private static final Set<EventType> MARKED =
      EnumSet.of(
          EventType.TABLE_CREATED,
          EventType.TABLE_DISCOVERED,
          EventType.TABLE_RENAMED,
          EventType.TABLE_DROPPED,
          EventType.TABLE_FAILED,
          EventType.TABLE_CHANGED,
          EventType.PROPERTY_CHANGED,
          EventType.SCHEMA_CHANGED,
          EventType.PARTITION_SPEC_CHANGED,
          EventType.SORT_ORDER_CHANGED,
          EventType.REF_CHANGED);

  static TableView of(Handle handle, String name, Params params) {
    List<TableItem> named = Tables.named(handle, name);
    TableItem table = Filters.table(named, name, params);
    ChangeQuery history = ChangeQuery.notable(List.of(table.id()));
    Growth growth = Growth.of(handle, table.id());
    Page<Change> marked = history.only(MARKED).page(handle, Paging.first(MAX_MARKS));
    List<Timeline.Mark> marks = new ArrayList<>();
    Lists.reverse(marked.items()).forEach(change -> marks.add(mark(change)));
    growth.moves().stream()
        .filter(move -> move.operation() != null)
        .forEach(move -> marks.add(mark(move, table)));
    List<Timeline.Size> sizes =
        Lists.transform(growth.moves(), move -> new Timeline.Size(move.atMs(), move.size()));
    return new TableView(
        name,
        TableDetail.of(handle, table),
        named.stream().filter(other -> other.id() != table.id()).limit(MAX_NAMESAKES).toList(),
        history.page(handle, Paging.first(TableDetail.MAX_ITEMS)),
        marks.isEmpty() && sizes.isEmpty()
            ? null
            : new Timeline(marks, List.copyOf(sizes)).render(),
        growth.sampled() || marked.nextCursor() != null);
  }

  public TableItem table() {
    return detail.item();
  }

  /** Empty if the job has not described the table, or had to leave out so large a schema. */
  public Optional<Schema> schema() {
    try {
      return Optional.of(SchemaParser.fromJson(detail.definition().path("schema")));
    } catch (RuntimeException absent) {
      return Optional.empty();
    }
  }

  public List<ColumnWords> columns() {
    return schema().map(ColumnWords::allOf).orElse(List.of());
  }

  public String layout() {
    JsonNode definition = detail.definition();
    return schema()
        .map(
            schema ->
                ChangeWords.layout(
                    definition.path("partition_spec"), definition.path("sort_order"), schema))
        .orElse("");
  }

  public SortedMap<String, String> properties() {
    SortedMap<String, String> sorted = new TreeMap<>();
    detail
        .definition()
        .path("properties")
        .properties()
        .forEach(pair -> sorted.put(pair.getKey(), pair.getValue().asText()));
    return sorted;
  }

  public List<ColumnTotal> totals() {
    return Optional.ofNullable(detail.columnTotals())
        .flatMap(change -> Latest.typed(change.event().toString()))
        .map(event -> event.data(SnapshotInfo.class).columnsOrNone())
        .orElse(List.of());
  }

  private static Timeline.Mark mark(Change change) {
    DescribedChange words = change.words();
    return new Timeline.Mark(
        change.atMs(),
        words.look(),
        words.breaks(),
        words.description(),
        Links.change(change.id()));
  }

  private static Timeline.Mark mark(Growth.Move move, TableItem table) {
    String operation = requireNonNull(move.operation());
    return new Timeline.Mark(
        move.atMs(),
        Text.words(ChangeWords.categoryOf(operation)),
        false,
        operation,
        Links.listOf("/changes", table) + "&before=" + EventJson.time(move.atMs() + 1));
  }
}
