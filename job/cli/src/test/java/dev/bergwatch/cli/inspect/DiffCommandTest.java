package dev.bergwatch.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventJson;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiffCommandTest {
  private static final Path ORDERS = SampleTable.named("orders").folder();

  @TempDir Path folder;

  @Test
  void whatWasUndoneDoesNotShow() {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      List<DataFile> old = table.append(2);
      table.set("undone", "1");
      table.set("kept", "1");
      table.set("kept", "2");
      table.unset("undone");
      table.delete(table.append(5));
      table.compact("eu", old);

      JsonNode diff = Invocation.of("diff", table.folder(), "v2", "head", "--json").json();

      assertThat(diff.get("items"))
          .extracting(item -> item.get("description").asText())
          .containsExactly(
              "set kept = 2",
              "branch main advanced to " + table.snapshotId(),
              "append: +5 files, +50 rows",
              "delete: -5 files, -50 rows",
              "replace: +1 -2 files, +20 -20 rows");
      assertThat(diff.get("files"))
          .isEqualTo(
              EventJson.tree(
                  "{\"added\":1,\"added_bytes\":2000,\"removed\":2,\"removed_bytes\":2000}"));

      table.expireSnapshots();
      assertThat(Invocation.of("diff", table.folder(), "v2").out())
          .contains("can no longer be compared");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1",
        "00001",
        "00001-66026171",
        "00001-66",
        "head~1",
        "2026-12-25 10:14:00.561",
        "2026-12-25T11:14:00.900+01:00",
        "s3://lake/open/orders/metadata/00001-66026171-80a5-44bb-b026-0b135b3d3441.metadata.json"
      })
  void aVersionHasManyNames(String from) {
    JsonNode diff = Invocation.of("diff", ORDERS, from, "2", "--json").json();

    assertThat(diff.at("/from/file").asText()).contains("/00001-");
    assertThat(diff.at("/files/added").asInt()).isEqualTo(6);
  }

  @Test
  void worksBackwardsAndBetweenEquals() {
    assertThat(Invocation.of("diff", ORDERS, "head", "first").out())
        .contains("branch main removed", "0 files added (0 B), 18 removed");
    assertThat(Invocation.of("diff", ORDERS, "2", "head").out()).contains("No difference.");
  }

  @ParameterizedTest
  @CsvSource({
    "orders, 7, 1, not one of the table's 3 reachable versions",
    "orders, head~3, 1, not one of",
    "orders, 2020-01-01, 1, The oldest is of",
    "orders, 2026-13-01, 2, expected a time",
    "lost_middle, 4, 1, does not exist"
  })
  void aVersionThatCannotBeHadIsOneLine(String table, String from, int exitCode, String words) {
    Invocation run = Invocation.of("diff", SampleTable.named(table).folder(), from);

    assertThat(run.exitCode()).isEqualTo(exitCode);
    assertThat(run.err()).contains(words).hasLineCount(1);
  }
}
