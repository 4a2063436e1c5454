package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.lineage.OpenLineageSpec;
import dev.bergwatch.connectors.testing.SampleTable;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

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

  private static List<JsonNode> replay(Path table) {
    return Invocation.of("replay", table, "--format", "openlineage").succeeded().lines().stream()
        .map(OpenLineageSpec::check)
        .toList();
  }
}
