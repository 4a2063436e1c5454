package dev.bergwatch.connectors.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.LoadTableResponseParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against Iceberg's parser. The history is written out, since real commits would take a minute. */
class IncrementalParserTest {
  private static final ObjectMapper JSON = allowing(100_000);
  private static final int SNAPSHOTS = 700;

  private final ObjectNode root =
      (ObjectNode)
          EventJson.tree(
              TableMetadataParser.toJson(
                  TableMetadata.newTableMetadata(
                      TestTable.SCHEMA, TestTable.BY_REGION, "t", Map.of())));
  private final ArrayNode snapshots = root.withArrayProperty("snapshots");
  private TableMetadata first;

  @BeforeEach
  void parseALongHistory() {
    IntStream.range(0, SNAPSHOTS).forEach(i -> commit());
    first = parse(root.toString()).orElseThrow();
  }

  @Test
  void onlyWhatIsNewIsParsed() {
    commit();

    TableMetadata next = parseAsIceberg(root.toString());

    assertThat(next.snapshots().subList(0, SNAPSHOTS))
        .usingElementComparator((a, b) -> a == b ? 0 : 1)
        .isEqualTo(first.snapshots());
    assertThat(next.snapshotLog().get(7)).isSameAs(first.snapshotLog().get(7));
    assertThat(next.previousFiles().get(7)).isSameAs(first.previousFiles().get(7));
  }

  @Test
  void anyEditOfTheHistoryIsSeen() {
    Random random = new Random(1);
    for (int round = 0; round < 40; round++) {
      int any = random.nextInt(snapshots.size() - 1);
      switch (random.nextInt(6)) {
        case 0 ->
            List.of("snapshot-log", "metadata-log")
                .forEach(log -> root.withArrayProperty(log).remove(0));
        case 1 -> {
          root.withObjectProperty("refs").remove("tag");
          snapshots.remove(any);
        }
        case 2 -> snapshots.get(any).withObjectProperty("summary").put("note", "]}\"é" + round);
        case 3 ->
            root.withObject("/refs/tag")
                .put("type", "tag")
                .set("snapshot-id", snapshots.get(any).get("snapshot-id"));
        case 4 -> {
          List<JsonNode> shuffled =
              new ArrayList<>(snapshots.valueStream().limit(snapshots.size() - 1).toList());
          Collections.shuffle(shuffled, random);
          IntStream.range(0, shuffled.size()).forEach(i -> snapshots.set(i, shuffled.get(i)));
        }
        default -> commit();
      }
      parseAsIceberg(random.nextInt(8) == 0 ? root.toPrettyString() : root.toString());
    }
  }

  @Test
  void aResponseIsParsedLikeAFile() throws IOException {
    commit();
    for (long id : List.of(5L * 7919, 2L * 7919, 9L * 7919, 4L * 7919)) {
      ObjectNode file =
          root.withArrayProperty("statistics")
              .addObject()
              .put("snapshot-id", id)
              .put("statistics-path", "s" + id);
      file.put("file-size-in-bytes", 9)
          .put("file-footer-size-in-bytes", 1)
          .putArray("blob-metadata");
    }
    String body =
        "{\"metadata\": %s, \"metadata-location\": \"v2\", \"config\": {\"a\": \"b\"}}"
            .formatted(root);

    LoadTableResponse response =
        IncrementalParser.response(JSON, body.getBytes(UTF_8)).orElseThrow();

    assertThat(LoadTableResponseParser.toJson(response))
        .isEqualTo(LoadTableResponseParser.toJson(LoadTableResponseParser.fromJson(body)));
    assertThat(response.tableMetadata().metadataFileLocation()).isEqualTo("v2");
    assertThat(response.tableMetadata().snapshots().get(7)).isSameAs(first.snapshots().get(7));
  }

  @Test
  void whatIcebergRefusesIsLeftToTheWholeParse() {
    String text = root.toString();
    String last = snapshots.get(SNAPSHOTS - 1).toString();

    assertThat(
            List.of(
                text.substring(0, text.length() - 1),
                text.substring(0, text.indexOf(last) + 20),
                text.replace(last, last + ","),
                text.replace("," + last, last),
                text.replace(last, last + ",7"),
                text.replace(last, last + "," + snapshots.get(3)),
                text.replace(last + "]", last + "].5"),
                text.replace("\"snapshot-log\":", "\"snapshots\":[" + last + "],\"snapshot-log\":"),
                text.replace(
                    "\"timestamp-ms\":9,\"snapshot-id\"",
                    "\"timestamp-ms\":9000000,\"snapshot-id\"")))
        .allSatisfy(broken -> assertThat(parse(broken)).isEmpty());
    assertThat(IncrementalParser.file(JSON, "v", text.getBytes(StandardCharsets.UTF_16LE)))
        .isEmpty();
  }

  @Test
  void theLimitOnTokensHoldsForAllPiecesTogether() {
    root.put("table-uuid", "another");

    assertThat(IncrementalParser.file(allowing(5_000), "v", root.toString().getBytes(UTF_8)))
        .isEmpty();
  }

  private static ObjectMapper allowing(int tokens) {
    return new ObjectMapper(
        JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder().maxTokenCount(tokens).build())
            .build());
  }

  private void commit() {
    long number = root.get("last-sequence-number").asLong() + 1;
    long id = number * 7919;
    ObjectNode snapshot =
        snapshots.addObject().put("sequence-number", number).put("snapshot-id", id);
    snapshot
        .put("parent-snapshot-id", id - 7919)
        .put("timestamp-ms", number)
        .put("manifest-list", "list-".repeat(30) + id);
    snapshot.putObject("summary").put("operation", "append");
    root.put("last-updated-ms", number)
        .put("last-sequence-number", number)
        .put("current-snapshot-id", id);
    root.withObject("/refs/main").put("snapshot-id", id).put("type", "branch");
    root.withArrayProperty("snapshot-log")
        .addObject()
        .put("timestamp-ms", number)
        .put("snapshot-id", id);
    root.withArrayProperty("metadata-log")
        .addObject()
        .put("timestamp-ms", number)
        .put("metadata-file", "v" + number);
  }

  private static TableMetadata parseAsIceberg(String text) {
    TableMetadata parsed = parse(text).orElseThrow();
    assertThat(TableMetadataParser.toJson(parsed))
        .isEqualTo(TableMetadataParser.toJson(TableMetadataParser.fromJson(text)));
    assertThat(parsed.metadataFileLocation()).isEqualTo("v");
    return parsed;
  }

  private static Optional<TableMetadata> parse(String text) {
    return IncrementalParser.file(JSON, "v", text.getBytes(UTF_8));
  }
}
