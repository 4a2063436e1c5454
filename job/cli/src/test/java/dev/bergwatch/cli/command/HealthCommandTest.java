package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.analysis.maintenance.Rig;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HealthCommandTest {
  @TempDir Path folder;

  @Test
  void theFilesAddUpToWhatSparkRewrote() throws IOException {
    Map<String, Long> spark = new TreeMap<>();
    Files.readAllLines(SampleTable.file("compaction.tsv")).stream()
        .skip(1)
        .map(line -> line.split("\t"))
        .forEach(row -> spark.put(row[0], Long.valueOf(row[1])));
    Map<String, Long> ours = new TreeMap<>();

    spark
        .keySet()
        .forEach(
            file ->
                ours.put(
                    file,
                    Invocation.of("health", SampleTable.file(file), "--json")
                        .json()
                        .get("items")
                        .valueStream()
                        .filter(item -> item.get("action").asText().equals("rewrite_data_files"))
                        .mapToLong(item -> item.get("files").asLong())
                        .sum()));

    assertThat(ours).hasSize(56).isEqualTo(spark);
  }

  @Test
  void itemsAreTheDataOfTheJobsEvents() throws IOException {
    try (Lake lake = Lake.jdbc(folder);
        Rig rig = new Rig(lake, "")) {
      TestTable table = lake.create("db.t");
      table.append(5);
      Path config = Files.writeString(folder.resolve("config.yaml"), lake.yaml());

      JsonNode items =
          Invocation.of("health", "lake.db.t", "--config", config, "--json").json().get("items");

      ObjectNode expected =
          (ObjectNode) EventJson.tree(EventJson.bytes(rig.follow(table).requestAfter("5m")));
      assertThat(items)
          .containsExactly(
              expected.put("table_uuid", table.uuid()).put("metadata_file", table.metadataFile()));
    }
  }

  @Test
  void theReportShowsFiguresPartitionsAndStatements() {
    TestTable table = fragmented();

    Invocation health =
        Invocation.of("health", table.folder(), "--spark-table", "prod.sales.orders").succeeded();

    assertThat(health.lines().stream().map(line -> line.strip().replaceAll(" +", " ")))
        .containsSubsequence(
            "Data files 8 512.0 MiB, 80 records, 3 partitions",
            "Small files 7 under 75% of the 512.0 MiB target; 0 over 180%",
            "Delete files 2 1 position, 1 equality, 0 vectors; 2 records",
            "0 B 7 6.8 KiB " + "█".repeat(30),
            "384.0 MiB 1 512.0 MiB █████",
            "region=private\\u001b[2J 0 6 6 2 5.9 KiB",
            "-- small files: 6 data files (5.9 KiB) into 1");
    assertThat(health.out())
        .contains("CALL prod.system.rewrite_data_files(table => 'prod.sales.orders'")
        .doesNotContain("\u001b");
    assertThat(
            Invocation.of("health", table.folder(), "--spark-catalog", "other").succeeded().out())
        .contains("CALL other.system.rewrite_data_files(");
  }

  @Test
  void otherEnginesStatementsStandBesideSparks() {
    Path table = fragmented().folder();

    assertThat(
            Invocation.of(
                    "health",
                    table,
                    "--spark-table",
                    "prod.sales.order",
                    "--engine",
                    "trino,athena")
                .succeeded()
                .out())
        .contains(
            "CALL prod.system",
            "-- Trino: It applies the deletes, but may leave their files in the table.\nALTER TABLE \"prod\".\"sales\".\"order\" EXECUTE optimize(",
            "-- Not in Athena: ")
        .doesNotContain("\u001b");
    assertThat(
            Invocation.of(
                    "health",
                    table,
                    "--spark-table",
                    "prod.sales.orders",
                    "--trino-catalog",
                    "ice",
                    "--json")
                .json()
                .at("/items/0/engines/trino/sql")
                .asText())
        .startsWith("ALTER TABLE \"ice\".\"sales\".\"orders\"");
    assertThat(Invocation.of("health", table, "--engine", "hive").exitCode()).isEqualTo(2);
  }

  @Test
  void theWriterOfTheSmallFilesIsNamedUntilTheyAreCompacted() throws IOException {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("sales.orders");
      List<DataFile> files = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        AppendFiles append = table.table().newAppend().set("app-name", "private\u001b[2J");
        files.addAll(TestTable.commit(append, table.newFiles("eu", 4)));
      }
      Path config = Files.writeString(folder.resolve("config.yaml"), "masking: {allow: [owner]}");

      assertThat(Invocation.of("health", table.folder()).succeeded().out())
          .contains("private\\u001b[2J", "added 12 files of about 1000 B in 3 commits, one every")
          .contains("Cure   Each commit writes about 4 files to a partition.");
      Invocation masked = Invocation.of("health", table.folder(), "--json", "-c", config);
      assertThat(masked.json().at("/causes/0/files").asInt()).isEqualTo(12);
      assertThat(masked.out()).doesNotContain("private");

      table.compact("eu", files);
      assertThat(Invocation.of("health", table.folder(), "--json").json().get("causes")).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--json", "--limit=5"})
  void maskedValuesAppearNowhere(String option) throws IOException {
    Path config =
        Files.writeString(folder.resolve("config.yaml"), "masking: {hide-bounds: [region]}");

    assertThat(
            Invocation.of(
                    "health",
                    fragmented().folder(),
                    "--config",
                    config,
                    "--engine=trino,athena",
                    "--spark-table=a.b.c",
                    option)
                .succeeded()
                .out())
        .contains("rewrite_data_files", "***")
        .doesNotContain("private", "where", "WHERE");
  }

  @Test
  void everySampleTableGetsAVerdict() {
    for (SampleTable sample : SampleTable.all()) {
      assertThat(Invocation.of("health", sample.head()).succeeded().out())
          .as(sample.name())
          .contains("to run");
    }
  }

  @Test
  void aTableThatIcebergCannotPlanIsOneLine() throws IOException {
    TestTable table = fragmented();
    Files.writeString(
        TestTable.local(
            table.table().currentSnapshot().dataManifests(table.table().io()).get(0).path()),
        "not Avro");

    Invocation health = Invocation.of("health", table.folder());

    assertThat(health.exitCode()).isOne();
    assertThat(health.out()).isEmpty();
    assertThat(health.err())
        .hasLineCount(1)
        .contains("Iceberg cannot plan maintenance for local.orders");
  }

  private TestTable fragmented() {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("sales.orders");
      DataFile file = table.append("private\u001b[2J", 6).get(0);
      table.append("us", 1);
      table
          .table()
          .newAppend()
          .appendFile(TestFiles.data(table.table(), "eu", 10, 512L << 20))
          .commit();
      table.addDeletes(
          List.of(
              TestFiles.positionDeletes(table.table(), file),
              TestFiles.equalityDeletes(table.table(), file)));
      return table;
    }
  }
}
