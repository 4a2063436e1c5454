package dev.bergwatch.console.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.bergwatch.model.event.EventJson;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * Keeps each table's properties, schema and layout, and each view's SQL, in the form of a
 * baseline's data.
 */
final class Definitions {
  /** The last is there if an event was too large for Kafka, so that something is missing. */
  private static final List<String> FIELDS =
      List.of(
          "format_version",
          "location",
          "properties",
          "schema",
          "partition_spec",
          "sort_order",
          "sql",
          "sql_truncated",
          "dialect",
          "inputs_complete",
          "reduced");

  /** Further ones are shown, but cannot be searched for. */
  private static final int MAX_SEARCHED_PROPERTIES = 1000;

  private final Handle handle;
  private final Map<Long, ObjectNode> changed = new TreeMap<>();

  Definitions(Handle handle) {
    this.handle = handle;
  }

  void describe(TableRow table, JsonNode baseline) {
    ObjectNode definition = JsonNodeFactory.instance.objectNode();
    FIELDS.stream().filter(baseline::has).forEach(name -> definition.set(name, baseline.get(name)));
    changed.put(table.id, definition);
  }

  void set(TableRow table, String field, JsonNode value) {
    if (FIELDS.contains(field) && !value.isMissingNode()) {
      of(table).set(field, value);
    }
  }

  void changeProperty(TableRow table, JsonNode change) {
    ObjectNode definition = of(table);
    ObjectNode properties =
        definition.path("properties") instanceof ObjectNode known
            ? known
            : definition.putObject("properties");
    if (change.hasNonNull("new")) {
      properties.put(change.path("key").asText(), change.path("new").asText());
    } else {
      properties.remove(change.path("key").asText());
    }
  }

  void flush() {
    PreparedBatch definitions =
        handle.prepareBatch(
            "INSERT INTO definitions VALUES (?, ?) ON CONFLICT (table_id) DO UPDATE SET json = excluded.json");
    PreparedBatch old = handle.prepareBatch("DELETE FROM properties WHERE table_id = ?");
    PreparedBatch properties =
        handle.prepareBatch("INSERT INTO properties VALUES (?, ?, ?) ON CONFLICT DO NOTHING");
    changed.forEach(
        (id, definition) -> {
          definitions.add(id, definition.toString());
          old.add(id);
          for (Map.Entry<String, JsonNode> pair :
              Iterables.limit(
                  definition.path("properties").properties(), MAX_SEARCHED_PROPERTIES)) {
            properties.add(id, Sql.halfKey(pair.getKey()), Sql.halfKey(pair.getValue().asText()));
          }
        });
    definitions.execute();
    old.execute();
    properties.execute();
  }

  private ObjectNode of(TableRow table) {
    return changed.computeIfAbsent(
        table.id,
        id ->
            (ObjectNode)
                EventJson.tree(
                    handle
                        .select("SELECT json FROM definitions WHERE table_id = ?", id)
                        .mapTo(String.class)
                        .findOne()
                        .orElse("{}")));
  }
}
