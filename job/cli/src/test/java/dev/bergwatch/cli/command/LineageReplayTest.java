package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.lineage.OpenLineageSpec;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestTable;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineageReplayTest {
  static List<SampleTable> tables() {
    return SampleTable.all();
  }

  @ParameterizedTest
  @MethodSource("tables")
  void everyPublishedSnapshotIsOneValidRun(SampleTable table) {
    List<String> published =
        Invocation.of("replay", table.head()).succeeded().jsonLines().stream()
            .filter(event -> event.path("type").asText().endsWith("snapshot.published"))
            .map(event -> event.at("/data/snapshot_id").asText())
            .toList();
    List<JsonNode> runs = replay(table.head());

    assertThat(runs)
        .extracting(run -> run.at("/outputs/0/facets/version/datasetVersion").asText())
        .filteredOn(version -> !version.isEmpty())
        .isEqualTo(published);
    assertThat(runs).extracting(run -> run.at("/run/runId")).doesNotHaveDuplicates();
  }

  @Test
  void aCopyOfTheTableGivesTheSameRuns(@TempDir Path folder) {
    SampleTable orders = SampleTable.named("orders");
    assertThat(replay(orders.copyTo(folder))).isNotEmpty().isEqualTo(replay(orders.folder()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"events", "none"})
  void aReplacementIsAnOverwriteOrATruncateAndAFirstInsertIsNeither(
      String files, @TempDir Path folder) {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      table.table().newReplacePartitions().addFile(table.newFiles("eu", 1).get(0)).commit();
      List<DataFile> second = table.append(2);
      table
          .table()
          .newOverwrite()
          .deleteFile(second.get(0))
          .addFile(table.newFiles("eu", 1).get(0))
          .commit();
      table.compact("eu", table.replace(3));
      table
          .table()
          .newOverwrite()
          .overwriteByRowFilter(Expressions.alwaysTrue())
          .addFile(table.newFiles("us", 1).get(0))
          .commit();
      table.table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
      table.append(1);
      table.replace(0);
      table.append(1);
      assertThat(
              Invocation.of("replay", table.folder(), "--format", "openlineage", "--files", files)
                  .succeeded()
                  .lines())
          .map(
              run ->
                  OpenLineageSpec.check(run)
                      .at("/outputs/0/facets/lifecycleStateChange/lifecycleStateChange")
                      .asText("-"))
          .containsExactly(
              "-", "-", "-", "OVERWRITE", "-", "OVERWRITE", "TRUNCATE", "-", "TRUNCATE", "-");
    }
  }

  private static List<JsonNode> replay(Path table) {
    return Invocation.of("replay", table, "--format", "openlineage").succeeded().lines().stream()
        .map(OpenLineageSpec::check)
        .toList();
  }
}
