package dev.bergwatch.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.connectors.testing.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryCommandTest {
  private static final List<String> LATEST =
      List.of("latest_snapshot_id", "latest_schema_id", "latest_sequence_number");

  @TempDir Path folder;

  static Stream<SampleTable> engineTables() {
    return SampleTable.all().stream().filter(table -> table.engineView().isPresent());
  }

  @ParameterizedTest
  @MethodSource("engineTables")
  void agreesWithTheEnginesMetadataLogEntries(SampleTable table) {
    JsonNode expected = table.engineView().orElseThrow().get("metadata_log_entries");
    List<JsonNode> logged =
        items(table.folder()).stream().filter(row -> row.get("in_log").asBoolean()).toList();

    for (List<JsonNode> rows : List.of(logged, items(table.folder(), "--no-properties"))) {
      assertThat(rows).hasSize(expected.size());
      for (int i = 0; i < rows.size(); i++) {
        JsonNode theirs = expected.get(i);
        JsonNode ours = rows.get(i);
        assertThat(ours.get("file")).isEqualTo(theirs.get("file"));
        assertThat(Instant.parse(ours.get("timestamp").asText()))
            .isEqualTo(Values.time(theirs.get("timestamp").asText()));
        LATEST.forEach(field -> assertThat(ours.get(field)).as(field).isEqualTo(theirs.get(field)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a/b", "v1.2", "a b", "t.json"})
  void anyLegalNameOpens(String name) throws IOException {
    try (Lake lake = Lake.jdbc(folder)) {
      lake.create("db.plain").set("k", "v");
      lake.catalog().createTable(TableIdentifier.of("db", name), TestTable.SCHEMA);
      Path config = Files.writeString(folder.resolve("config.yaml"), lake.yaml());
      assertThat(items("lake.db." + name, "-c", config)).hasSize(1);
    }
  }

  @Test
  void reachesPastTheEndOfTheLogAndKeepsTheNewestUnderALimit() {
    Path table = SampleTable.named("short_log").folder();
    List<JsonNode> all = items(table);
    JsonNode cut = Invocation.of("history", table, "--json", "--limit", 2).json();

    assertThat(all)
        .hasSize(13)
        .allSatisfy(row -> assertThat(row.get("properties").isObject()).isTrue());
    assertThat(cut.get("items")).containsExactlyElementsOf(all.subList(11, 13));
    assertThat(List.of(cut.get("total").asInt(), cut.get("truncated").asBoolean()))
        .isEqualTo(List.of(13, true));
    assertThat(Invocation.of("history", table, "--limit", 2).err()).contains("Showing 2 of 13");
  }

  @Test
  void saysWhatChangedAndWhoWroteIt() {
    assertThat(Invocation.of("history", SampleTable.named("refs").folder()).succeeded().out())
        .containsSubsequence(
            "first version: format 2, 2 columns",
            "spark 4.1.2  append: +1 file, +1 row",
            "tag first created",
            "append on audit",
            "branch main advanced",
            "append (staged)",
            "branch main rolled back",
            "tag first removed",
            "schema (breaking): dropped data",
            "partitioning: none → flag");
  }

  @Test
  void missingCorruptAndDeniedFilesKeepTheirRows() throws IOException {
    S3Server s3 = S3Server.shared();
    try (Lake lake = Lake.jdbc(folder, s3)) {
      TestTable table = lake.create("db.t");
      List<String> files = new ArrayList<>(List.of(table.metadataFile()));
      for (int i = 1; i <= 4; i++) {
        table.set("k" + i, "v");
        files.add(table.metadataFile());
      }
      table.table().io().deleteFile(files.get(1));
      try (var out = table.table().io().newOutputFile(files.get(2)).createOrOverwrite()) {
        out.write('{');
      }
      Path config = Files.writeString(folder.resolve("config.yaml"), lake.yaml());
      try (Traffic.Fault denied = s3.traffic().fail(Locations.fileName(files.get(0)), 403)) {
        Invocation run = Invocation.of("history", "lake.db.t", "-c", config, "--json");
        JsonNode rows = run.json().get("items");

        assertThat(rows)
            .extracting(row -> row.get("status").asText(), row -> row.get("properties").isNull())
            .containsExactly(
                tuple("denied", true),
                tuple("missing", true),
                tuple("corrupt", true),
                tuple("ok", false),
                tuple("ok", false));
        assertThat(run.err())
            .contains("Older versions may exist", "is denied", "is missing", "is corrupt");

        int before = denied.hits();
        assertThat(items("lake.db.t", "-c", config, "--no-properties"))
            .hasSize(5)
            .allSatisfy(row -> assertThat(row.get("status").asText()).isEqualTo("not_read"));
        assertThat(denied.hits()).isEqualTo(before);
      }
    }
  }

  @Test
  void changesAcrossLostVersionsAreMarkedAsMerged() {
    assertThat(items(SampleTable.named("lost_middle").folder()))
        .filteredOn(row -> row.get("coalesced").asBoolean())
        .singleElement()
        .satisfies(
            row ->
                assertThat(row.get("changes").findValuesAsText("description"))
                    .containsExactly("unset key1 (was value)", "set key2 = value2"));
  }

  @Test
  void aMaskedPropertysTimelineShowsItsChangesButNotItsValues() {
    assertThat(items(SampleTable.named("props").folder(), "--property", "jdbc.password"))
        .extracting(row -> row.get("change").asText(), row -> row.get("value").textValue())
        .containsExactly(tuple("initial", null), tuple("added", "***"), tuple("updated", "***"));
  }

  @Test
  void atGivesThePropertiesOfTheVersionThatWasCurrent() {
    Path table = SampleTable.named("props").folder();
    List<JsonNode> all = items(table);
    Instant time = Instant.parse(all.get(2).get("timestamp").asText());

    assertThat(items(table, "--at", time)).containsExactly(all.get(2));
    assertThat(items(table, "--at", time.minusMillis(1))).containsExactly(all.get(1));
    assertThat(Invocation.of("history", table, "--at", time).out()).containsPattern("key1 +value");
    assertThat(Invocation.of("history", table, "--at", "2001-01-01").err())
        .contains("The oldest is of");
  }

  @Test
  void neitherSecretsNorControlCharactersAreShown() {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      table.set("note\u001b[2J", "a\u0007\u009bb");
      TestTable.commit(
          table.table().newAppend().set("engine-name", "x\u001b]0;").set("api-token", "hunter2"),
          table.newFiles("eu", 1));
      table.set("db.password", "hunter2");

      for (String command :
          List.of(
              "history",
              "history --json",
              "history --at 2999-01-01",
              "diff first",
              "diff first --json")) {
        List<Object> arguments = new ArrayList<>(List.of(command.split(" ")));
        arguments.add(1, table.folder());
        assertThat(Invocation.of(arguments.toArray()).succeeded().out())
            .containsIgnoringCase("note\\u001b[2J")
            .doesNotContain("\u001b", "\u0007", "\u009b", "hunter2");
      }
    }
  }

  private static List<JsonNode> items(Object... arguments) {
    Object[] line = Stream.concat(Stream.of("history", "--json"), Stream.of(arguments)).toArray();
    return Invocation.of(line).json().get("items").valueStream().toList();
  }
}
