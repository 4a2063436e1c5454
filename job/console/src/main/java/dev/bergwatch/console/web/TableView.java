package dev.bergwatch.console.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.ColumnWords;
import dev.bergwatch.console.query.AlertItem;
import dev.bergwatch.console.query.Change;
import dev.bergwatch.console.query.ChangeQuery;
import dev.bergwatch.console.query.LineageGraph;
import dev.bergwatch.console.query.Page;
import dev.bergwatch.console.query.Paging;
import dev.bergwatch.console.query.TableDetail;
import dev.bergwatch.console.query.TableItem;
import dev.bergwatch.console.query.Tables;
import dev.bergwatch.console.store.Latest;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.SnapshotInfo;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The page of a table or a view.
 *
 * @param namesakes the other tables that have or have had the name that was asked for
 */
public record TableView(
    String askedName,
    TableDetail detail,
    List<TableItem> namesakes,
    Page<Change> changes,
    TableChart chart,
    LineageGraph lineage) {
  /** Of columns, and of properties. */
  public static final int MAX_ROWS = 2_000;

  private static final int MAX_NAMESAKES = 10;

  static TableView of(Handle handle, String name, Params params) {
    List<TableItem> named = Tables.named(handle, name);
    TableItem table = Filters.table(named, name, params);
    return new TableView(
        name,
        TableDetail.of(handle, table),
        named.stream().filter(other -> other.id() != table.id()).limit(MAX_NAMESAKES).toList(),
        ChangeQuery.notable(List.of(table.id())).page(handle, Paging.first(TableDetail.MAX_ITEMS)),
        TableChart.of(handle, table),
        LineageGraph.of(handle, table));
  }

  public TableItem table() {
    return detail.item();
  }

  /** What it is called in sentences. */
  public String kind() {
    return table().view() ? "view" : "table";
  }

  /** Null if nothing is known to read it, or to be read by it. */
  public @Nullable Html drawing() {
    return LineageDrawing.of(lineage, table().id());
  }

  /** The open alert that names it as a broken view. */
  public @Nullable AlertItem brokenBy() {
    return lineage.broken().get(table().table());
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
}
