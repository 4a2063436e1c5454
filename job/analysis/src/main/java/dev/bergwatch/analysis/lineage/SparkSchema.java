package dev.bergwatch.analysis.lineage;

import static dev.bergwatch.analysis.lineage.RunEvents.LINEAGE;

import com.fasterxml.jackson.databind.JsonNode;
import io.openlineage.client.OpenLineage.SchemaDatasetFacet;
import io.openlineage.client.OpenLineage.SchemaDatasetFacetFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A schema in Spark's words. Marquez takes another type name for another schema, so Iceberg's own
 * would make every table that Spark also reports seem to change with each event.
 */
final class SparkSchema {
  /** Deeper fields are left out: JSON libraries refuse a document that nests without end. */
  private static final int MAX_DEPTH = 50;

  private SparkSchema() {}

  /** From Iceberg's JSON form, so that a type newer than this release passes under its own name. */
  static SchemaDatasetFacet facet(JsonNode schema) {
    return LINEAGE.newSchemaDatasetFacet(children(schema, 1));
  }

  private static List<SchemaDatasetFacetFields> children(JsonNode type, int depth) {
    return switch (type.path("type").asText()) {
      case "list" -> List.of(field("_element", type.path("element"), null, depth));
      case "map" ->
          List.of(
              field("key", type.path("key"), null, depth),
              field("value", type.path("value"), null, depth));
      default ->
          type.path("fields")
              .valueStream()
              .map(
                  field ->
                      field(
                          field.path("name").asText(),
                          field.path("type"),
                          field.path("doc").textValue(),
                          depth))
              .toList();
    };
  }

  private static SchemaDatasetFacetFields field(
      String name, JsonNode type, @Nullable String doc, int depth) {
    return LINEAGE
        .newSchemaDatasetFacetFieldsBuilder()
        .name(name)
        .type(typeName(type.isObject() ? type.path("type").asText() : type.asText()))
        .description(doc)
        .fields(type.isObject() && depth < MAX_DEPTH ? children(type, depth + 1) : null)
        .build();
  }

  private static String typeName(String iceberg) {
    return switch (iceberg) {
      case "int" -> "integer";
      case "list" -> "array";
      case "uuid" -> "string";
      case "timestamptz" -> "timestamp";
      case "timestamp" -> "timestamp_ntz";
      case "unknown" -> "void";
      default -> iceberg.startsWith("fixed") ? "binary" : iceberg.replace(" ", "");
    };
  }
}
