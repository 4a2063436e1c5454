package dev.bergwatch.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.connectors.parquet.ParquetSamples;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReportCommandTest {
  private static final String MARKUP = "\"'></code></script><img src=x onerror=alert(1)>&amp;";
  private static final String ESCAPED =
      "&quot;'&gt;&lt;/code&gt;&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;&amp;amp;";

  @TempDir Path folder;

  static List<SampleTable> tables() {
    return SampleTable.all();
  }

  @ParameterizedTest
  @MethodSource("tables")
  void everySampleTableGetsEverySectionAndLinksToNothingOutside(SampleTable table)
      throws IOException {
    String page = report(table.head());

    assertThat(found(page, "<h2>(.*?)</h2>"))
        .containsExactly(
            "Timeline",
            "Versions",
            "File sizes",
            "Partitions",
            "Maintenance",
            "Schema",
            "Properties",
            "Manifests");
    assertThat(found(page, " id=\"(.*?)\""))
        .doesNotHaveDuplicates()
        .containsAll(found(page, "href=\"#(.*?)\""));
    assertThat(found(page, "(?:href|src)=\"([^#].*?)\"")).containsExactly("data:,");
    assertThat(page).doesNotContain("Not known", "url(", "NaN%");
  }

  @Test
  void showsWhatHealthFinds() throws IOException {
    Path table = SampleTable.named("small_files").folder();
    JsonNode health = Invocation.of("health", table, "--json").json();

    assertThat(found(report(table), "<code class=\"statement\">(.*?)</code>"))
        .isNotEmpty()
        .map(sql -> sql.replace("&gt;", ">").replace("&lt;", "<").replace("&quot;", "\""))
        .hasSize(health.get("total").asInt())
        .contains(health.at("/items/0/sql").asText());
  }

  @Test
  void markupStaysTextAndSecretsStayOut() throws IOException {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      table
          .table()
          .updateSchema()
          .addColumn(null, "c" + MARKUP, Types.StringType.get(), "d" + MARKUP)
          .commit();
      table.set("k" + MARKUP, "v" + MARKUP);
      table.set("db.password", "hunter2");
      TestTable.commit(
          table.table().newAppend().set("engine-name", "e" + MARKUP),
          table.newFiles("p" + MARKUP, 6));

      String page = report(table.folder());

      assertThat(List.of("c", "d", "k", "v", "e", "p"))
          .allSatisfy(place -> assertThat(page).contains(place + ESCAPED));
      assertThat(page)
          .contains("db.password")
          .doesNotContain("<img", "hunter2")
          .containsOnlyOnce("</script>");
    }
  }

  @Test
  void aLostManifestListCostsOnlyItsOwnSections() throws IOException {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      table.append(3);
      Files.delete(TestTable.local(table.table().currentSnapshot().manifestListLocation()));

      assertThat(report(table.folder()))
          .contains("manifests cannot be read", "Not known", "append: +3 files");
    }
  }

  @Test
  void aParquetFileIsKnownByItsContentAndDrawnToScale() throws IOException {
    Path file =
        ParquetSamples.write(
            folder.resolve("no-extension"),
            writer -> writer.withExtraMetaData(Map.of("k", MARKUP)));
    JsonNode footer =
        Invocation.of("inspect", "parquet", file, "--json").json().at("/summary/footer");

    String page = report(file);

    assertThat(found(page, "title=\"(.*?): "))
        .contains("Row group 0", "Row group 1", "Bloom filters", "region", "Footer");
    assertThat(Double.parseDouble(found(page, "class=\"tail\" style=\"left:(.*?)%").get(0)))
        .isCloseTo(
            100 * footer.get("offset").asDouble() / Files.size(file),
            org.assertj.core.api.Assertions.within(0.01));
    assertThat(page).contains(ESCAPED).doesNotContain("<img");
  }

  @Test
  void lostVersionsAreDrawnFromTheSnapshotsThatTheHeadRetains() throws IOException {
    Path table = SampleTable.named("small_files").copyTo(folder);
    List<String> whole = found(report(table), "<path d=\"(.*?)\"");

    deleteVersions(table, "000[12]\\d-.*");

    assertThat(found(report(table), "<path d=\"(.*?)\"")).isNotEmpty().isEqualTo(whole);
  }

  @Test
  void aLineBreaksWhereNeitherAVersionNorASnapshotTellsTheSize() throws IOException {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      IntStream.range(0, 4).forEach(commit -> table.append(1));
      table.expireSnapshots();
      deleteVersions(table.folder(), "v[34]\\..*");

      assertThat(found(report(table.folder()), "\"Data files over time.*?>(.*?)<rect").get(0))
          .containsPattern("(<path class=\"area\".*){2}");
    }
  }

  @Test
  void chartsFollowTheOrderOfVersionsAndNotTheirClocks() throws IOException {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      List<DataFile> files = table.append(4);
      long parentMs = table.metadata().lastUpdatedMillis();
      table.delete(files.subList(0, 2));
      MetadataEdits.edit(table.metadataFile(), json -> json.put("last-updated-ms", parentMs - 5));

      assertThat(report(table.folder())).contains("Data files over time: 2 now, at most 4");
    }
  }

  @Test
  void aChangeAfterLostVersionsIsNotDatedAsFact() throws IOException {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      table.set("lost", "1");
      table.set("next", "2");
      table.set("certain", "3");
      deleteVersions(table.folder(), "v2\\..*");

      assertThat(found(report(table.folder()), "<tr>(<td data-label=\"Time\".*?)</tr>"))
          .filteredOn(row -> row.contains("(since the last readable version)"))
          .map(row -> found(row, "\"Key\"><code>(.*?)<").get(0))
          .containsExactlyInAnyOrder("lost", "next");
    }
  }

  @Test
  void theOldestVersionLeftIsNotCalledTheFirst() throws IOException {
    Path table = SampleTable.named("props").copyTo(folder);
    assertThat(report(table)).contains("first version").doesNotContain("Earlier history");

    deleteVersions(table, "0000[012]-.*");
    try (Stream<Path> files = Files.list(table.resolve("metadata"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".json")).toList()) {
        MetadataEdits.edit(
            file.toString(),
            json ->
                json.withArray("metadata-log")
                    .removeIf(entry -> entry.toString().matches(".*/0000[012]-.*")));
      }
    }

    Invocation history = Invocation.of("history", table).succeeded();
    assertThat(List.of(report(table), history.out() + history.err()))
        .allSatisfy(
            text ->
                assertThat(text)
                    .contains("Earlier history is lost", "oldest readable version")
                    .doesNotContain("first version"));
  }

  @Test
  void aMadeUpTableNameIsSaidToBeSoUnlessOneIsGiven() throws IOException {
    Path table = SampleTable.named("small_files").folder();

    assertThat(report(table)).contains("Give it with --spark-table", "class=\"copy\"");
    assertThat(Invocation.of("report", table, "--spark-table", "prod.db.t", "-o", "-").out())
        .contains("CALL prod.system.")
        .doesNotContain("--spark-table");
  }

  @Test
  void longValuesShowWhereTheyDiffer() throws IOException {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t", Map.of("long", "x".repeat(500) + "old"));
      table.set("long", "x".repeat(500) + "new");

      assertThat(found(report(table.folder()), "<mark>(.*?)</mark>")).containsExactly("old", "new");
      assertThat(Invocation.of("history", table.folder()).out()).containsPattern("xold → …x+new");
    }
  }

  @Test
  void onlyARollbackOrABreakingChangeIsMarkedSo() throws IOException {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      table.append(1);
      long first = table.snapshotId();
      table.append(1);
      table.table().manageSnapshots().createTag("kept", first).commit();
      table.table().updateSchema().addColumn("note", Types.StringType.get()).commit();
      assertThat(report(table.folder())).doesNotContain("<a class=\"breaking\"");

      table.rollBackTo(first);
      table.table().updateSchema().deleteColumn("amount").commit();

      assertThat(found(report(table.folder()), "<a class=\"breaking\".*?title=\"\\S+ \\S+ (.*?)\""))
          .satisfiesExactly(
              schema -> assertThat(schema).contains("dropped amount"),
              ref -> assertThat(ref).contains("main rolled back"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"absent/report.html", ".", "00001.parquet"})
  void aBadPlaceIsRefused(String output) {
    Invocation run =
        Invocation.of("report", SampleTable.named("orders").folder(), "-o", folder.resolve(output));

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(folder).isEmptyDirectory();
  }

  private String report(Path subject) throws IOException {
    Path output = folder.resolve("report.html");
    assertThat(Invocation.of("report", subject, "-o", output).succeeded().out()).isEmpty();
    return Files.readString(output);
  }

  private static void deleteVersions(Path table, String names) throws IOException {
    try (Stream<Path> files = Files.list(table.resolve("metadata"))) {
      for (Path file : files.toList()) {
        if (file.getFileName().toString().matches(names + "json")) {
          Files.delete(file);
        }
      }
    }
  }

  private static List<String> found(String page, String pattern) {
    return Pattern.compile(pattern).matcher(page).results().map(match -> match.group(1)).toList();
  }
}
