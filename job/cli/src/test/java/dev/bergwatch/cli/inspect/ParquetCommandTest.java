package dev.bergwatch.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.connectors.parquet.ParquetSamples;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetCommandTest {
  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void write() throws IOException {
    file = ParquetSamples.write(folder.resolve("a.parquet"));
  }

  @Test
  void narrowingLeavesTheSummaryWhole() {
    JsonNode result = inspect("--json --column tags --row-group 1").json();

    assertThat(result.at("/summary/num_rows").asInt()).isEqualTo(300);
    assertThat(result.at("/summary/num_row_groups").asInt()).isEqualTo(2);
    assertThat(result.get("schema").findValuesAsText("name"))
        .containsExactly("tags", "list", "element");
    assertThat(result.get("items").findValuesAsText("column")).containsExactly("tags.list.element");
    assertThat(result.at("/items/0/num_rows").asInt()).isEqualTo(100);
  }

  @Test
  void theTablesNameEachChunksAidsAndMaskSecrets() {
    assertThat(inspect("--limit 1").succeeded().out())
        .contains(
            "300 in 2 row groups",
            "column-index,offset-index,bloom-filter",
            "dictionary,column-index")
        .containsPattern("api-key +\\*\\*\\*")
        .doesNotContain("Row group 1");
  }

  @Test
  void aListedPageCanBeDecodedOrDumped() throws IOException {
    String chunk = "--json --column region --row-group 0 ";
    JsonNode page = inspect(chunk + "--pages").json().at("/items/1");
    JsonNode values = inspect(chunk + "--page 1 --limit 2").json();
    String hex = String.join("", inspect(chunk + "--page 1 --raw").json().findValuesAsText("hex"));

    assertThat(values.get("page")).isEqualTo(page);
    assertThat(values.get("total").asInt()).isEqualTo(50);
    assertThat(values.get("items"))
        .extracting(
            item -> item.get("definition_level").asInt(), item -> item.get("value").textValue())
        .containsExactly(tuple(0, null), tuple(1, "eu"));
    int offset = page.at("/range/offset").asInt();
    assertThat(hex)
        .isEqualTo(
            HexFormat.of()
                .formatHex(
                    Files.readAllBytes(file), offset, offset + page.at("/range/length").asInt()));
  }

  @Test
  void faultsAreFindingsEvenWithoutAFooter() throws IOException {
    assertThat(inspect("--validate").succeeded().out()).contains("No structural faults");

    ParquetSamples.editFooter(file, footer -> footer.num_rows = 7);
    assertThat(inspect("--validate").out())
        .contains("row_count_mismatch", "the footer counts 7 rows");

    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 900));
    Invocation cut = inspect("--validate --json");
    assertThat(cut.exitCode()).isOne();
    assertThat(EventJson.tree(cut.out()).at("/findings/0/code").asText()).isEqualTo("not_parquet");
    assertThat(inspect("--json").err()).contains("\"error\":\"not_parquet\"");
  }

  @Test
  void aFileInACatalogsStorageTakesThreeRequests() throws IOException {
    S3Server s3 = S3Server.shared();
    try (Lake lake = Lake.jdbc(folder, s3)) {
      Table table = lake.create("db.t").table();
      String name = UUID.randomUUID() + ".parquet";
      String location = table.location() + "/data/" + name;
      try (OutputStream out = table.io().newOutputFile(location).create()) {
        Files.copy(file, out);
      }
      Path config = Files.writeString(folder.resolve("config.yaml"), lake.yaml());
      int before = s3.traffic().count(name);

      assertThat(Invocation.of("inspect", "parquet", location, "-c", config).succeeded().out())
          .contains("300 in 2 row groups");
      assertThat(s3.traffic().count(name) - before).isEqualTo(3);
      assertThat(
              Invocation.of(
                      "inspect", "parquet", location + "x", "-c", config, "--table", "lake.db.t")
                  .err())
          .contains("does not exist");
    }
  }

  @Test
  void aMaskedColumnsPagesCannotBeRead() throws IOException {
    Path config =
        Files.writeString(folder.resolve("config.yaml"), "masking: {hide-bounds: [region]}");

    Invocation run =
        Invocation.of(
            "inspect",
            "parquet",
            file,
            "-c",
            config,
            "--column",
            "region",
            "--row-group",
            0,
            "--page",
            0,
            "--raw");

    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("masks column region");
  }

  @ParameterizedTest
  @CsvSource({"types, a.b, a_x2Eb", "evolution, quantity, qty"})
  void aMaskedColumnStaysMaskedUnderItsNameInTheFile(String name, String masked, String inFile)
      throws IOException {
    Path table = SampleTable.named(name).folder();
    Path config =
        Files.writeString(folder.resolve("config.yaml"), "masking: {hide-bounds: " + masked + "}");
    try (Stream<Path> files = Files.walk(table.resolve("data"))) {
      Path oldest = files.filter(Files::isRegularFile).sorted().findFirst().orElseThrow();

      JsonNode result =
          Invocation.of(
                  "inspect",
                  "parquet",
                  oldest,
                  "--table",
                  table,
                  "-c",
                  config,
                  "--column",
                  inFile,
                  "--json")
              .json();

      assertThat(result.findValuesAsText("min")).containsExactly("***");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--column regoin, Did you mean region",
    "--row-group 2, the file has 2",
    "--page 0, 6 are selected",
    "--page 9 --column id --row-group 0, the chunk has 4",
    "--raw, Add --page N",
    "--catalog lake, no catalog lake"
  })
  void aMistakeIsOneLine(String options, String words) {
    Invocation run = inspect(options);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(words).hasLineCount(1);
  }

  private Invocation inspect(String options) {
    return Invocation.of(
        Stream.concat(Stream.of("inspect", "parquet", file), Stream.of(options.split(" ")))
            .toArray());
  }
}
