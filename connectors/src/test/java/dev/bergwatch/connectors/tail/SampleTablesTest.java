package dev.bergwatch.connectors.tail;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays tables that real engines wrote, against the events of an independent reader. */
class SampleTablesTest {
  private static final Set<String> UNORDERED = Set.of("branches", "snapshot_ids");
  private static final List<String> IDENTIFYING =
      List.of("field", "key", "name", "reason", "snapshot_id", "path", "content_offset");

  @ParameterizedTest
  @MethodSource("dev.bergwatch.connectors.testing.SampleTable#all")
  void replayGivesTheExpectedEvents(SampleTable sample) {
    List<Event> events = new ArrayList<>();
    Replay.run(
        TableFolder.open(sample.head().toString()),
        TailSettings.DEFAULT.withStart(Start.EARLIEST),
        events::add);
    events.forEach(EventSchemas::decode);
    assertThat(events).extracting(Event::id).doesNotHaveDuplicates();
    assertThat(events.toString()).doesNotContain("SECRET-");

    List<JsonNode> expected = sample.expectedEvents();
    Set<JsonNode> partial =
        expected.stream()
            .filter(event -> !event.at("/data/complete").asBoolean(true))
            .map(event -> event.at("/data/snapshot_id"))
            .collect(Collectors.toSet());
    Map<String, JsonNode> actual = new LinkedHashMap<>();
    for (Event event : events) {
      JsonNode json = EventJson.tree(event.json());
      // Whatever can still be read of a snapshot with lost files may be sent.
      boolean optional = event.type().fileLevel() && partial.contains(json.at("/data/snapshot_id"));
      if (!optional && !event.type().shortName().endsWith(".published")) {
        assertThat(actual.put(identity(json), json.get("data"))).isNull();
      }
    }
    List<String> wanted = expected.stream().map(SampleTablesTest::identity).toList();
    assertThat(new TreeSet<>(actual.keySet())).isEqualTo(new TreeSet<>(wanted));
    assertThat(actual.keySet())
        .filteredOn(key -> key.contains(".completed"))
        .isEqualTo(wanted.stream().filter(key -> key.contains(".completed")).toList());
    expected.forEach(
        event -> compare(identity(event), event.get("data"), actual.get(identity(event))));
  }

  private static String identity(JsonNode event) {
    JsonNode data = event.get("data");
    return Locations.fileName(data.get("metadata_file").asText())
        + " "
        + event.get("type").asText()
        + IDENTIFYING.stream()
            .filter(data::hasNonNull)
            .map(field -> " " + data.get(field))
            .collect(Collectors.joining());
  }

  private static void compare(String event, JsonNode expected, JsonNode actual) {
    for (Map.Entry<String, JsonNode> field : expected.properties()) {
      String name = field.getKey();
      if (!name.equals("metadata_file") && !name.startsWith("_")) {
        JsonNode types = expected.path("_partition_types");
        if (name.equals("columns")) {
          // The other reader leaves out ids that no schema has, such as those of position deletes.
          List<JsonNode> ids = field.getValue().findValues("id");
          actual.withArrayProperty("columns").removeIf(column -> !ids.contains(column.get("id")));
        }
        assertThat(canonical(name, actual.path(name), types))
            .as("%s of %s", name, event)
            .isEqualTo(canonical(name, field.getValue(), types));
      }
    }
  }

  private static Object canonical(String field, JsonNode value, JsonNode partitionTypes) {
    if (field.equals("columns")) {
      return value.valueStream().map(SampleTablesTest::column).collect(Collectors.toSet());
    } else if (field.equals("partition")) {
      return value
          .propertyStream()
          .collect(
              Collectors.toMap(
                  Map.Entry::getKey,
                  part -> spelling(partitionTypes.path(part.getKey()).asText(), part.getValue())));
    } else if (field.equals("changes")) {
      return value
          .valueStream()
          .map(change -> change.get("change").asText() + " " + change.get("field_id"))
          .filter(change -> !change.matches("(reordered|default_changed|identifier_changed) .*"))
          .sorted()
          .toList();
    } else if (UNORDERED.contains(field)) {
      return value.valueStream().map(JsonNode::asText).sorted().toList();
    }
    return value.isMissingNode() ? JsonNodeFactory.instance.nullNode() : value;
  }

  private static JsonNode column(JsonNode given) {
    String type = given.path("type").asText().replace(" ", "");
    ObjectNode column = given.<ObjectNode>deepCopy().put("type", type);
    for (String bound : List.of("lower", "upper")) {
      column.put(bound, spelling(type, given.path(bound)));
    }
    return column;
  }

  /** Equal values may be spelled apart: 1.0E10 and 10000000000.0, 12:00:00 and 12:00:00.000. */
  private static String spelling(String type, JsonNode value) {
    if (!value.isTextual()) {
      return "no text: " + value;
    } else if (type.equals("float")) {
      return Float.valueOf(value.asText()).toString();
    } else if (type.equals("double")) {
      return Double.valueOf(value.asText()).toString();
    } else if (type.startsWith("decimal")) {
      return new BigDecimal(value.asText()).toString();
    }
    return type.startsWith("time")
        ? value.asText().replaceAll("\\.0+(?=\\+|$)|(\\.\\d*[1-9])0+(?=\\+|$)", "$1")
        : value.asText();
  }
}
