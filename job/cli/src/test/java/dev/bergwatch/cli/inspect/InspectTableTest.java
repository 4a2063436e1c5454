package dev.bergwatch.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectTableTest {
  private static final Path ORDERS = SampleTable.named("orders").folder();
  private static final String FROM_FEBRUARY = "order_ts >= '2026-02-01'";

  @TempDir Path folder;

  @Test
  void manifestsShowTheirRangesAndWhichAreReused() {
    assertThat(Invocation.of("inspect", "manifests", ORDERS).succeeded().out())
        .containsPattern("2 +6 +0 +0 +new +order_ts_month=2026-01\\.\\.2026-06")
        .containsPattern("1 +12 +0 +0 +yes +order_ts_month=2025-01\\.\\.2025-12");
  }

  @Test
  void theFilterKeepsFiveOfEighteenFilesWithoutOpeningLastYearsManifest() throws IOException {
    Path copy = SampleTable.named("orders").copyTo(folder);
    String lastYear = json("manifests", copy).at("/items/1/path").asText();
    Files.delete(copy.resolve("metadata").resolve(Locations.fileName(lastYear)));

    JsonNode result = json("files", copy, "--where", FROM_FEBRUARY);

    assertThat(result.get("items").findValuesAsText("order_ts_month"))
        .containsExactlyInAnyOrder("2026-02", "2026-03", "2026-04", "2026-05", "2026-06");
    assertThat(result.at("/scan/skipped_manifests"))
        .extracting(JsonNode::asText)
        .containsExactly(lastYear);
    assertThat(Invocation.of("inspect", "files", copy, "--where", FROM_FEBRUARY).out())
        .contains(
            "would open 5 of 18 files, and 1 of 2 manifests",
            "12 files in 1 unopened manifest",
            "1 file by partition value");
    assertThat(Invocation.of("inspect", "files", copy).err())
        .contains(lastYear + " does not exist");
  }

  @Test
  void eachItemLeadsOneLevelDown() {
    String snapshot =
        Invocation.of("history", ORDERS, "--json")
            .json()
            .at("/items/1/latest_snapshot_id")
            .asText();
    String manifest =
        json("manifests", ORDERS, "--snapshot", snapshot).at("/items/0/path").asText();
    JsonNode files = json("files", ORDERS, "--manifest", manifest, "--limit", 1);
    JsonNode file = files.at("/items/0");
    JsonNode summary = json("parquet", file.get("path").asText(), "--table", ORDERS).get("summary");

    assertThat(files.get("total").asInt()).isEqualTo(12);
    assertThat(file.get("entry_snapshot_id").asText()).isEqualTo(snapshot);
    assertThat(summary.get("num_rows")).isEqualTo(file.get("record_count"));
    assertThat(summary.get("size_bytes")).isEqualTo(file.get("size_bytes"));
  }

  @Test
  void aManifestsEntriesIncludeDeletedOnesEvenAfterItHasLeftTheTable() {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      List<DataFile> files = table.append(2);
      String adder = Long.toString(table.snapshotId());
      table.delete(files.subList(0, 1));
      String deleter = Long.toString(table.snapshotId());
      String manifest = json("manifests", table.folder()).at("/items/0/path").asText();
      table.delete(files.subList(1, 2));

      assertThat(
              json(
                      "files",
                      table.folder(),
                      "--manifest",
                      Locations.fileName(manifest).substring(0, 8))
                  .get("items"))
          .extracting(
              item -> item.get("status").asText(),
              item -> item.get("entry_snapshot_id").asText(),
              item -> item.get("data_sequence_number").asInt(),
              item -> item.get("file_sequence_number").asInt())
          .containsExactly(tuple("deleted", deleter, 1, 1), tuple("existing", adder, 1, 1));
    }
  }

  @Test
  void aTagIsFilteredByTheNamesOfItsTimeAndABranchByTodays() {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      assertThat(json("files", table.folder(), "--where", "id > 0").get("items")).isEmpty();
      table.append("eu", 1);
      table.append("us", 2);
      table.table().manageSnapshots().createTag("then", table.snapshotId()).commit();
      table.table().updateSchema().renameColumn("region", "area").commit();
      table.appendTo("audit", 4);

      assertThat(
              json("files", table.folder(), "--ref", "then", "--where", "region = 'eu'")
                  .get("items"))
          .hasSize(1);
      assertThat(
              json("files", table.folder(), "--ref", "audit", "--where", "area = 'eu'")
                  .get("items"))
          .hasSize(5);
    }
  }

  @Test
  void maskingWithholdsBoundsPartitionsAndPaths() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("config.yaml"), "masking: {hide-bounds: [order_ts], hide-paths: true}");

    for (String what : List.of("files", "manifests")) {
      assertThat(json(what, ORDERS, "-c", config).get("items").toString())
          .contains("***")
          .doesNotContain("2025-0", ".parquet");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--where, order_tz > 1, 2, no column order_tz",
    "--column, amont, 2, Did you mean amount",
    "--ref, mian, 1, no branch or tag mian",
    "--snapshot, 5, 1, no snapshot 5",
    "--at, 2001-01-01, 1, No retained snapshot",
    "--manifest, nope, 1, none of the 2 snapshots"
  })
  void aMistakeIsOneLine(String option, String value, int exitCode, String words) {
    Invocation run = Invocation.of("inspect", "files", ORDERS, option, value);

    assertThat(run.exitCode()).isEqualTo(exitCode);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(words).hasLineCount(1);
  }

  private static JsonNode json(Object... arguments) {
    return Invocation.of(
            Stream.of(Stream.of("inspect"), Stream.of(arguments), Stream.of("--json"))
                .flatMap(part -> part)
                .toArray())
        .json();
  }
}
