package dev.bergwatch.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.connectors.parquet.ParquetSamples;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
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
  void aSpikeNarrowerThanAPixelStillReachesTheTopOfItsChart() {
    List<StepChart.Point> points =
        LongStream.range(0, 100_000)
            .mapToObj(time -> new StepChart.Point(time, time == 50_050 ? 10 : 5))
            .toList();

    String chart =
        StepChart.render("Files", "append", points, new TimeScale(0, 100_000), Long::toString)
            .toString();

    assertThat(chart).contains("H500V0V100").hasSizeLessThan(40_000);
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

  private static List<String> found(String page, String pattern) {
    return Pattern.compile(pattern).matcher(page).results().map(match -> match.group(1)).toList();
  }
}
