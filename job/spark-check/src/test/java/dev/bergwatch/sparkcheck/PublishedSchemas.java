package dev.bergwatch.sparkcheck;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.nio.file.Path;

/** The schemas in {@code docs/schemas}. The other modules' test kit would bring Flink along. */
final class PublishedSchemas {
  private static final Path FOLDER = Path.of(System.getProperty("bergwatch.schemas")).normalize();
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          registry ->
              registry.schemaLoader(
                  loader ->
                      loader.fetchRemoteResources().allow(iri -> iri.getScheme().equals("file"))));

  private PublishedSchemas() {}

  static void check(JsonNode event) {
    String file =
        switch (event.get("type").asText().split("\\.")[1]) {
          case "view" -> "views.schema.json";
          case "alert" -> "alerts.schema.json";
          case "maintenance" -> "maintenance.schema.json";
          default -> "events.schema.json";
        };
    SchemaLocation schema = SchemaLocation.of(FOLDER.resolve(file).toUri().toString());
    assertThat(REGISTRY.getSchema(schema).validate(event)).as("%s", event).isEmpty();
  }
}
