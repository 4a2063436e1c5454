package dev.bergwatch.model.digest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.event.EventJson;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.util.JsonUtil;

/**
 * Parses a schema whatever its identifier fields are. Iceberg refuses one that is optional or was
 * dropped, and leaving it out would report a change of identifier that nobody made.
 */
public final class SchemaJson {
  private static final String IDENTIFIERS = "identifier-field-ids";

  private SchemaJson() {}

  public static Schema parse(String json) {
    try {
      // This way is cached.
      return SchemaParser.fromJson(json);
    } catch (IllegalArgumentException refused) {
      return parse(EventJson.tree(json));
    }
  }

  public static Schema parse(JsonNode json) {
    Schema columns = SchemaParser.fromJson(withoutIdentifiers(json));
    return json.path(IDENTIFIERS).isEmpty()
        ? columns
        : new AnyIdentifiers(columns, JsonUtil.getIntegerSet(IDENTIFIERS, json));
  }

  public static JsonNode withoutIdentifiers(JsonNode json) {
    return json instanceof ObjectNode schema
        ? schema.objectNode().<ObjectNode>setAll(schema).without(IDENTIFIERS)
        : json;
  }

  @SuppressWarnings("serial") // Schemas travel as JSON.
  private static final class AnyIdentifiers extends Schema {
    private final Set<Integer> ids;

    AnyIdentifiers(Schema columns, Set<Integer> ids) {
      super(columns.schemaId(), columns.columns());
      this.ids = ids;
    }

    @Override
    public Set<Integer> identifierFieldIds() {
      return ids;
    }
  }
}
