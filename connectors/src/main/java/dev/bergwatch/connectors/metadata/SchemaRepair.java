package dev.bergwatch.connectors.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.digest.SchemaJson;
import java.util.List;
import org.apache.iceberg.Schema;

/** Brings {@code schemas}, {@code current-schema-id} and {@code last-column-id} into shape. */
final class SchemaRepair {
  private static final String SCHEMA_ID = "schema-id";
  private static final String CURRENT = "current-schema-id";

  private SchemaRepair() {}

  static void apply(ObjectNode root) {
    ArrayNode schemas = root.withArrayProperty("schemas");
    Members.of(schemas).forEach(schema -> schema.putIfAbsent(SCHEMA_ID, root.numberNode(0)));
    if (!Members.hasId(schemas, SCHEMA_ID, root.path(CURRENT))) {
      root.set(CURRENT, impliedCurrent(root, schemas));
    }
    Members.of(schemas).forEach(schema -> repairType(schema.put("type", "struct")));
    // An older schema only names the columns of old files, which is not worth losing the table for.
    long current = root.path(CURRENT).asLong();
    schemas.removeIf(schema -> schema.path(SCHEMA_ID).asLong() != current && !parses(schema));
    Members.removeRepeats(schemas, SCHEMA_ID);
    if (!root.has("last-column-id")) {
      root.put(
          "last-column-id",
          schemas
              .valueStream()
              .map(SchemaJson::parse)
              .mapToInt(Schema::highestFieldId)
              .max()
              .orElse(0));
    }
  }

  /** That of format 1's single schema, or of the only one there is. */
  private static JsonNode impliedCurrent(ObjectNode root, ArrayNode schemas) {
    if (root.get("schema") instanceof ObjectNode single) {
      single.putIfAbsent(SCHEMA_ID, root.numberNode(root.path(CURRENT).asInt()));
      if (!Members.hasId(schemas, SCHEMA_ID, single.path(SCHEMA_ID))) {
        schemas.add(single);
      }
      return single.path(SCHEMA_ID);
    }
    if (schemas.size() != 1) {
      throw new IllegalArgumentException(
          CURRENT + " names none of its " + schemas.size() + " schemas");
    }
    return schemas.path(0).path(SCHEMA_ID);
  }

  private static void repairType(JsonNode type) {
    if (!(type instanceof ObjectNode nested)) {
      return;
    }
    for (ObjectNode field : Members.of(nested.path("fields"))) {
      repairChild(field, "type", "required");
      for (String key : List.of("initial-default", "write-default")) {
        if (field.has(key)) {
          DefaultValues.respell(field.path("type"), field.path(key))
              .ifPresentOrElse(value -> field.set(key, value), () -> field.remove(key));
        }
      }
    }
    repairType(nested.path("key"));
    repairChild(nested, "element", "element-required");
    repairChild(nested, "value", "value-required");
  }

  private static void repairChild(ObjectNode parent, String typeKey, String requiredKey) {
    if (parent.has(typeKey)) {
      repairType(parent.path(typeKey));
      // A column of the type "unknown" holds only nulls.
      boolean required =
          parent.path(requiredKey).asBoolean() && !parent.path(typeKey).asText().equals("unknown");
      parent.set(requiredKey, BooleanNode.valueOf(required));
    }
  }

  private static boolean parses(JsonNode schema) {
    try {
      SchemaJson.parse(schema);
      return true;
    } catch (RuntimeException invalid) {
      return false;
    }
  }
}
