package dev.bergwatch.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReductionTest {
  private static final EventScope SCOPE =
      new EventScope("id", "lake", "sales.orders", "uuid", "v2.metadata.json", 0, "v1 to v2");
  private static final int LIMIT = 4000;

  @Test
  void aFileLosesItsColumnsAndKeepsAllElse() {
    List<FileInfo.Column> columns =
        IntStream.range(0, 500)
            .mapToObj(
                id ->
                    new FileInfo.Column(
                        id, "c" + id, "long", 8L, 1L, 0L, null, "1", "2", null, null))
            .toList();
    Event event = SCOPE.event(EventType.FILE_ADDED, file(columns));

    byte[] reduced = Reduction.toFit(event.json(), LIMIT);

    assertThat(ChangeEvent.parse(reduced))
        .isEqualTo(SCOPE.event(EventType.FILE_ADDED, file(List.of())).decode());
    JsonNode mark = EventSchemas.check(EventJson.tree(reduced)).at("/data/reduced");
    assertThat(mark.get("original_bytes").asInt()).isEqualTo(event.json().length);
    assertThat(mark.get("emptied")).map(JsonNode::asText).containsExactly("/data/columns");
  }

  @Test
  void oneHugePropertyDoesNotCostTheOthers() {
    JsonNode data = reduce(Map.of("properties", Map.of("a/b~", "x".repeat(9000), "owner", "ana")));

    assertThat(data.get("properties"))
        .isEqualTo(EventJson.tree("{\"a/b~\":\"\",\"owner\":\"ana\"}"));
    assertThat(data.at("/reduced/emptied/0").asText()).isEqualTo("/data/properties/a~1b~0");
  }

  @Test
  void emptiesNoMoreThanItMust() {
    JsonNode data = reduce(Map.of("old", "o".repeat(3000), "new", "n".repeat(3100)));

    assertThat(data.get("old").asText()).hasSize(3000);
    assertThat(data.get("new").asText()).isEmpty();
  }

  @Test
  void takesValuesAndNamesBeyondJacksonsLimits() {
    JsonNode data =
        reduce(
            Map.of("new", "n".repeat(21_000_000), "properties", Map.of("k".repeat(60_000), "v")));

    assertThat(data.at("/reduced/emptied"))
        .map(JsonNode::asText)
        .containsExactly("/data/new", "/data/properties");
  }

  @Test
  void aDocumentWithoutDataIsMarkedAtItsRoot() {
    Map<String, Object> dataset =
        Map.of("name", "orders", "fields", Collections.nCopies(900, "column"));
    byte[] json = EventJson.bytes(Map.of("outputs", List.of(dataset)));

    JsonNode reduced = EventJson.tree(Reduction.toFit(json, LIMIT));

    assertThat(reduced.at("/outputs/0/name").asText()).isEqualTo("orders");
    assertThat(reduced.at("/reduced/emptied/0").asText()).isEqualTo("/outputs/0/fields");
  }

  @Test
  void endsWhenNothingLargeIsLeft() {
    byte[] json = EventJson.bytes(Map.of("data", Map.of("key", "owner")));

    assertThat(EventJson.tree(Reduction.toFit(json, 10)).at("/data/key").asText())
        .isEqualTo("owner");
  }

  private static JsonNode reduce(Map<String, ?> data) {
    byte[] reduced = Reduction.toFit(EventJson.bytes(Map.of("data", data)), LIMIT);
    assertThat(reduced.length).isLessThanOrEqualTo(LIMIT);
    return EventJson.tree(reduced).get("data");
  }

  private static FileInfo file(List<FileInfo.Column> columns) {
    return new FileInfo(
        "7",
        "s3://lake/a.parquet",
        "data",
        "parquet",
        0,
        Map.of("region", "eu"),
        10,
        1000,
        1L,
        1L,
        columns,
        null,
        null,
        null,
        null,
        null,
        null);
  }
}
