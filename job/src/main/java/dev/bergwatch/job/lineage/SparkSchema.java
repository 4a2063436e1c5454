package dev.bergwatch.job.lineage;

import com.fasterxml.jackson.databind.JsonNode;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.SchemaDatasetFacet;
import io.openlineage.client.OpenLineage.SchemaDatasetFacetFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A schema in Spark's words. Marquez takes another type name for another schema, so Iceberg's own
 * would make every table that Spark also reports seem to change with each event.
 */
final class SparkSchema {
  private SparkSchema() {}

  /** From Iceberg's JSON form, so that a type newer than this release passes under its own name. */
  static SchemaDatasetFacet facet(OpenLineage lineage, JsonNode schema) {
    return lineage.newSchemaDatasetFacet(children(lineage, schema));
  }

  private static List<SchemaDatasetFacetFields> children(OpenLineage lineage, JsonNode type) {
    return switch (type.path("type").asText()) {
      case "list" -> List.of(field(lineage, "_element", type.path("element"), null));
      case "map" ->
          List.of(
              field(lineage, "key", type.path("key"), null),
              field(lineage, "value", type.path("value"), null));
      default ->
          type.path("fields")
              .valueStream()
              .map(
                  field ->
                      field(
                          lineage,
                          field.path("name").asText(),
                          field.path("type"),
                          field.path("doc").textValue()))
              .toList();
    };
  }

  private static SchemaDatasetFacetFields field(
      OpenLineage lineage, String name, JsonNode type, @Nullable String doc) {
    return lineage
        .newSchemaDatasetFacetFieldsBuilder()
        .name(name)
        .type(typeName(type.isObject() ? type.path("type").asText() : type.asText()))
        .description(doc)
        .fields(type.isObject() ? children(lineage, type) : null)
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
