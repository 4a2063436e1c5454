package dev.bergwatch.connectors.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.SnapshotCompleted;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The published schema must refuse what docs/events.md forbids, or passing it proves nothing. */
class EventSchemasTest {
  private static final EventScope SCOPE =
      new EventScope("id", "lake", "sales.orders", "uuid", "v1.metadata.json", 0, "occasion");

  private static ObjectNode valid() {
    SnapshotCompleted data = new SnapshotCompleted("7", 2, 0, true, null);
    return (ObjectNode)
        EventSchemas.check(SCOPE.event(EventType.SNAPSHOT_COMPLETED, data).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''    | specversion | "0.3"
      ''    | id          | "7"
      ''    | time        | "yesterday"
      ''    | type        | "bergwatch.table.current"
      ''    | type        | "bergwatch.file.added"
      /data | snapshot_id | 7
      /data | files_added | -1
      /data | key_metadata | "00"
      /data | complete    |
      /data | table_uuid  |
      """)
  void refusesAnEventWithOneFault(String parent, String field, @Nullable String json) {
    ObjectNode event = valid();
    if (json == null) {
      ((ObjectNode) event.at(parent)).remove(field);
    } else {
      ((ObjectNode) event.at(parent)).set(field, EventJson.tree(json));
    }
    assertThat(EventSchemas.faults(event)).isNotEmpty();
  }

  @Test
  void refusesAMaskedValueThatShows() {
    PropertyChange leak = new PropertyChange("token", PropertyChange.Kind.ADDED, null, "x", true);
    assertThatThrownBy(() -> EventSchemas.check(SCOPE.event(EventType.PROPERTY_CHANGED, leak)))
        .hasMessageContaining("/data/new");
  }
}
