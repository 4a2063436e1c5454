package dev.bergwatch.analysis.lineage;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.bergwatch.model.event.EventJson;
import io.openlineage.client.OpenLineageClientUtils;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Holds lineage events to OpenLineage's specification.
 *
 * <p>Its JSON Schemas are in no Maven artifact that we know of. Where {@code OPENLINEAGE_SPEC}
 * names the {@code spec} folder of an OpenLineage checkout, the event and each facet are validated
 * against the schema that they declare. In any case the event must be read back whole by the
 * client's model, which is generated from those schemas, and have the fields that the receivers
 * cannot do without.
 */
public final class OpenLineageSpec {
  private static final Map<String, String> SCHEMAS = load(System.getenv("OPENLINEAGE_SPEC"));
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          registry ->
              registry
                  .schemaRegistryConfig(
                      SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build())
                  .schemas(
                      iri ->
                          iri.contains("openlineage.io")
                              ? requireNonNull(SCHEMAS.get(iri), iri)
                              : null));

  private OpenLineageSpec() {}

  /** Returns the parsed event if it is valid. */
  public static JsonNode check(String json) {
    JsonNode event = EventJson.tree(json);
    assertThat(
            EventJson.tree(
                OpenLineageClientUtils.toJson(OpenLineageClientUtils.runEventFromJson(json))))
        .isEqualTo(event);
    // A check reads its table, and writes none.
    String dataset =
        event.at("/job/name").asText().endsWith(":quality") ? "/inputs/0" : "/outputs/0";
    assertThat(
            List.of(
                "/eventTime",
                "/producer",
                "/schemaURL",
                "/run/runId",
                "/run/facets/processing_engine/name",
                "/run/facets/processing_engine/version",
                "/job/namespace",
                "/job/name",
                dataset + "/namespace",
                dataset + "/name"))
        .allSatisfy(field -> assertThat(event.at(field).asText()).as(field).isNotEmpty());
    if (!SCHEMAS.isEmpty()) {
      validate(event, event.get("schemaURL").asText());
      event
          .findParents("_schemaURL")
          .forEach(facet -> validate(facet, facet.get("_schemaURL").asText()));
    }
    return event;
  }

  private static void validate(JsonNode node, String schema) {
    assertThat(REGISTRY.getSchema(SchemaLocation.of(schema)).validate(node)).as(schema).isEmpty();
  }

  private static Map<String, String> load(String folder) {
    Map<String, String> byId = new HashMap<>();
    if (folder != null) {
      try (Stream<Path> facets = Files.list(Path.of(folder, "facets"))) {
        for (Path file :
            Stream.concat(
                    Stream.of(Path.of(folder, "OpenLineage.json")),
                    facets.filter(path -> path.toString().endsWith(".json")))
                .toList()) {
          String schema = Files.readString(file);
          byId.put(EventJson.tree(schema).path("$id").asText(), schema);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return byId;
  }
}
