package dev.bergwatch.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.Ports;
import dev.bergwatch.connectors.testing.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LakeCommandTest {
  private static final Map<String, String> OWNED = Map.of("owner", "sales");
  private static final String RULES =
      """
      alerts:
        policies:
          - {name: has-owner, property: owner}
          - {name: modern, property: format-version, at-least: 2, severity: critical}
        freshness:
          - {name: fresh, tables: [lake.db.quiet], within: 1ms, severity: info}
      """;

  @TempDir Path folder;
  private Lake lake;
  private Path config;

  @BeforeEach
  void createTables() throws IOException {
    lake = Lake.jdbc(folder);
    lake.create("db.fine", OWNED).append(1);
    lake.create("db.small", OWNED).append(12);
    lake.create("db.quiet", OWNED).append(1);
    lake.create("db.orphan<b>");
    lake.create("db.v1", Map.of("owner", "sales", "format-version", "1"));
    config = Files.writeString(folder.resolve("bergwatch.yaml"), lake.yaml() + RULES);
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  @Test
  void listsEveryTableWorstFirst() {
    JsonNode items = Invocation.of("lake", "-c", config, "--json").json().get("items");

    assertThat(items.findValuesAsText("table"))
        .containsExactly(
            "lake.db.v1", "lake.db.orphan<b>", "lake.db.quiet", "lake.db.small", "lake.db.fine");
    assertThat(items.findValuesAsText("rule")).containsExactly("modern", "has-owner", "fresh");
    assertThat(items.at("/3/data_files").asInt()).isEqualTo(12);
    assertThat(items.at("/3/bytes").asLong()).isEqualTo(12 * TestFiles.BYTES);
    assertThat(items.at("/3/maintenance/0/action").asText()).isEqualTo("rewrite_data_files");
    assertThat(Instant.parse(items.at("/3/last_commit_at").asText()).toEpochMilli())
        .isEqualTo(lake.load("db.small").table().currentSnapshot().timestampMillis());
  }

  @Test
  void carriesOnPastWhatCannotBeRead() throws IOException {
    MetadataEdits.truncate(lake.load("db.fine").metadataFile());
    MetadataEdits.delete(lake.load("db.quiet").table().currentSnapshot().manifestListLocation());
    String away = "catalogs:\n  away: {type: rest, uri: \"http://127.0.0.1:%d\"}\n";
    Files.writeString(
        config, Files.readString(config).replace("catalogs:\n", away.formatted(Ports.free())));

    Invocation run = Invocation.of("lake", "-c", config);

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("Cannot list away");
    assertThat(run.out())
        .containsPattern("lake.db.fine .* unreadable: ")
        .containsPattern("lake.db.small .* maintenance: rewrite_data_files, 12 data files")
        .contains("5 tables", "2 unreadable, 3 breaking a policy, 1 in need of maintenance");
  }

  @Test
  void writesAPageOfTheTablesThatTheGlobMatches() throws IOException {
    Path page = folder.resolve("lake.html");

    Invocation.of("lake", "lake.db.o*", "-c", config, "-o", page).succeeded();

    assertThat(Files.readString(page))
        .contains("lake.db.orphan&lt;b&gt;", "owner must be set")
        .doesNotContain("lake.db.fine");
  }

  @Test
  void aGlobThatMatchesNothingSaysSo() {
    Invocation run = Invocation.of("lake", "lake.none.*", "-c", config);

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("No watched table matches lake.none.*");
  }
}
