package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.testing.Clicks;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertReplayTest {
  @ParameterizedTest
  @CsvSource({
    "orders, ''",
    "small_files, ''",
    "short_log, ''",
    "mor_v2, records-halved",
    "dv_v3, format-upgrade",
    "props, sensitive-property",
    "py_events, breaking-schema",
    "lost_middle, gap sensitive-property",
    "refs, main-rewritten sensitive-property breaking-schema main-rewritten records-halved"
  })
  void tablesThatEnginesWroteRaiseWhatWasDoneToThem(String table, String rules) {
    assertThat(
            replay(SampleTable.named(table).head()).stream()
                .map(alert -> alert.at("/data/rule").asText())
                .collect(Collectors.joining(" ")))
        .isEqualTo(rules);
  }

  @Test
  void aRefWithoutALifetimeIsSaidToLastForEver() {
    assertThat(replay(SampleTable.named("refs").head()).get(1).at("/data/message").asText())
        .startsWith("On the branch audit, max-ref-age-ms changed from for ever to 2592000000, ");
  }

  @Test
  void qualityAlertsAndReadyPartitionsEachHaveTheirFlag(@TempDir Path folder) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("bergwatch.yaml"),
            "{readiness: {by: watermark}, alerts: {quality: {name: sane, column: amount, min: 0}}}");
    try (Lake lake = Lake.hadoop(folder)) {
      Clicks clicks = Clicks.create(lake, "web.clicks");
      clicks.appendThrough(Clicks.at("02:00"), clicks.file(Clicks.at("01:10"), 5, 0, -1, 1));
      Path table = clicks.table().folder();

      assertThat(replay(table, "--config", config))
          .extracting(alert -> alert.at("/data/rule").asText())
          .containsExactly("sane");
      JsonNode ready = Invocation.of("replay", table, "--readiness", "--config", config).json();
      assertThat(ready.at("/data/partition/ts_hour").asText()).isEqualTo("2026-01-31-01");
    }
  }

  @Test
  void aRuleCanBeTriedOnHistory(@TempDir Path folder) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("bergwatch.yaml"),
            """
        alerts:
          freshness: {name: fresh, within: 1ms}
          rules: {name: appends, when: 'type == "bergwatch.snapshot.published"'}
        """);
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable orders = lake.create("sales.orders");
      IntStream.range(0, 4).forEach(i -> orders.append(1));
      List<JsonNode> alerts = replay(orders.folder(), "--config", config);

      assertThat(alerts)
          .filteredOn(alert -> alert.at("/data/rule").asText().equals("appends"))
          .extracting(alert -> alert.at("/data/count").asInt())
          .containsExactly(1, 3);
      assertThat(alerts)
          .filteredOn(alert -> alert.at("/data/rule").asText().equals("fresh"))
          .extracting(alert -> alert.get("type").asText())
          .startsWith("bergwatch.alert.raised", "bergwatch.alert.resolved")
          .endsWith("bergwatch.alert.raised");
    }
  }

  @Test
  void aGlobReplaysEveryWatchedTableAndCountsByRule(@TempDir Path folder) throws IOException {
    try (Lake lake = Lake.jdbc(folder)) {
      for (String name : List.of("sales.a", "sales.b", "sales.tmp", "hr.c")) {
        TestTable table = lake.create(name);
        table.delete(table.append(1));
      }
      lake.load("sales.a").set("gc.enabled", "false");
      Path config =
          Files.writeString(
              folder.resolve("bergwatch.yaml"), lake.yaml() + "watch: {exclude: '*.tmp'}");
      Invocation run = Invocation.of("replay", "lake.sales.*", "--alerts", "-c", config);
      assertThat(run.jsonLines())
          .extracting(alert -> alert.get("subject").asText())
          .containsExactly("sales.a", "sales.a", "sales.b");
      assertThat(run.err().lines())
          .map(line -> line.strip().replaceAll(" +", " "))
          .endsWith(
              "3 alerts in the history of 2 tables:",
              "critical records-halved 2 in 2 tables",
              "warning sensitive-property 1 in 1 table");

      Files.delete(TestTable.local(lake.load("sales.a").metadataFile()));
      Invocation partial = Invocation.of("replay", "lake.*", "--alerts", "-c", config);
      assertThat(partial.exitCode()).isEqualTo(1);
      assertThat(partial.err())
          .contains("Cannot read lake.sales.a", "2 alerts in the history of 2 tables");
      assertThat(Invocation.of("replay", "lake.slaes.*", "--alerts", "-c", config).err())
          .contains("No watched table matches");
    }
  }

  private static List<JsonNode> replay(Object... arguments) {
    return Invocation.of(
            Stream.concat(Stream.of("replay", "--alerts"), Stream.of(arguments)).toArray())
        .succeeded()
        .lines()
        .stream()
        .map(EventSchemas::check)
        .toList();
  }
}
