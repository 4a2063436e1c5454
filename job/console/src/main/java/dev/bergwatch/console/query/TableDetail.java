package dev.bergwatch.console.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.console.store.AlertState;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What the console knows of one table, apart from its history.
 *
 * @param definition its properties, schema and layout, as in {@code table.discovered}
 * @param columnTotals the newest publication that has any
 * @param partitions the newest ready and late ones
 */
public record TableDetail(
    @JsonUnwrapped TableItem item,
    List<String> formerNames,
    JsonNode definition,
    List<AlertItem> alerts,
    List<RequestItem> requests,
    @Nullable Change columnTotals,
    List<Change> partitions,
    Lineage lineage) {
  /** Of each list. */
  public static final int MAX_ITEMS = 20;

  public static TableDetail of(Handle handle, TableItem table) {
    long id = table.id();
    Paging some = Paging.first(MAX_ITEMS);
    return new TableDetail(
        table,
        handle
            .select(
                "SELECT name FROM names WHERE table_id = ? AND name <> ? ORDER BY name LIMIT ?",
                id,
                table.table(),
                MAX_ITEMS)
            .mapTo(String.class)
            .list(),
        EventJson.tree(
            handle
                .select("SELECT json FROM definitions WHERE table_id = ?", id)
                .mapTo(String.class)
                .findOne()
                .orElse("{}")),
        Stream.of(AlertState.values())
            .flatMap(state -> AlertQuery.of(state).ofTable(id).page(handle, some).items().stream())
            .limit(MAX_ITEMS)
            .toList(),
        new RequestQuery(true, List.of(id)).page(handle, some).items(),
        ChangeQuery.of(id, EventType.SNAPSHOT_PUBLISHED).page(handle, some).items().stream()
            .filter(change -> !change.data().path("columns").isEmpty())
            .findFirst()
            .orElse(null),
        ChangeQuery.of(id, EventType.PARTITION_READY, EventType.PARTITION_LATE)
            .page(handle, some)
            .items(),
        Lineage.of(handle, id));
  }
}
