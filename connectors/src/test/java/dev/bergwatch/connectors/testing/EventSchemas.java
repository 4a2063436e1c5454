package dev.bergwatch.connectors.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Holds events to the published schemas in {@code docs/schemas}. Alerts, silences, maintenance
 * requests, views, ready partitions and inspected footers have files of their own; every other type
 * is in {@code events.schema.json}.
 */
public final class EventSchemas {
  private static final Path FOLDER = Checkout.resolve("docs/schemas");
  private static final Map<String, Schema> LOADED = new ConcurrentHashMap<>();

  /** A schema may refer to its neighbours by file name. Nothing else can be loaded. */
  private static final String BASE = "bergwatch:/schemas/";

  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          registry ->
              registry
                  .schemaRegistryConfig(
                      SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build())
                  .schemas(
                      iri -> iri.startsWith(BASE) ? read(iri.substring(BASE.length())) : null));

  private EventSchemas() {}

  /** Returns the event if it is valid. */
  public static Event check(Event event) {
    check(EventJson.tree(event.json()));
    return event;
  }

  /** Returns the typed form of a valid event, if that holds all that the JSON does. */
  public static ChangeEvent decode(Event event) {
    ObjectNode data = check(event.toString()).withObject("/data");
    ChangeEvent typed = event.decode();
    assertThat(EventJson.tree(EventJson.bytes(typed.data())))
        .isEqualTo(data.without(List.of("table_uuid", "metadata_file")));
    return typed;
  }

  /** Returns the parsed event if it is valid. */
  public static JsonNode check(String json) {
    return check(EventJson.tree(json));
  }

  public static JsonNode check(JsonNode event) {
    assertThat(faults(event)).as(() -> "schema violations of " + event).isEmpty();
    return event;
  }

  /** What is wrong with the event; nothing if it is valid. */
  public static List<String> faults(JsonNode event) {
    return faults(fileFor(event.path("type").asText()), event);
  }

  /** The same against a named file of {@code docs/schemas}. */
  public static List<String> faults(String file, JsonNode document) {
    Schema schema =
        LOADED.computeIfAbsent(
            file, name -> REGISTRY.getSchema(com.networknt.schema.SchemaLocation.of(BASE + name)));
    return schema.validate(document).stream().map(Object::toString).toList();
  }

  private static String fileFor(String type) {
    if (type.startsWith("bergwatch.alert.")) {
      return "alerts.schema.json";
    }
    if (type.equals("bergwatch.silences.changed")) {
      return "silences.schema.json";
    }
    if (type.startsWith("bergwatch.view.")) {
      return "views.schema.json";
    }
    if (type.startsWith("bergwatch.maintenance.")) {
      return "maintenance.schema.json";
    }
    if (type.matches("bergwatch.partition.(ready|late)")) {
      return "readiness.schema.json";
    }
    return type.equals("bergwatch.file.inspected") ? "footers.schema.json" : "events.schema.json";
  }

  private static String read(String file) {
    try {
      return Files.readString(FOLDER.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
