package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.model.event.EventJson;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BergwatchTest {
  @TempDir Path folder;

  @Test
  void helpAndVersionAreResults() {
    assertThat(Invocation.of("--version").succeeded().out()).startsWith("bergwatch ");
    assertThat(Invocation.of().succeeded().out())
        .contains("Examples:", "  replay ", "  completion ");
    assertThat(Invocation.of("help", "tail").succeeded().out()).startsWith("Usage: bergwatch tail");
    assertThat(Invocation.of("completion").succeeded().out())
        .contains("complete -F", "--bootstrap-server", "_picocli_bergwatch_replay");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      repaly x                   | 2 | Unknown command repaly. Did you mean replay?
      replay x --alert           | 2 | Unknown option --alert. Did you mean --alerts?
      replay                     | 2 | TABLE
      replay x y                 | 2 | Unexpected argument y.
      replay x --start soon      | 2 | expected latest, earliest
      replay no/such/table       | 1 | does not exist. Give a table's folder
      check -c absent.yaml       | 2 | absent.yaml: No such file
      check -c x --limit -1      | 2 | cannot be negative
      tail                       | 2 | Say where Kafka is.
      tail -b x:1 --type schema  | 2 | Did you mean schema.changed?
      tail -b x:1 --since monday | 2 | Give a duration
      """)
  void aMistakeIsOneLineOrOneJsonObject(String line, int exitCode, String words) {
    Invocation plain = Invocation.of((Object[]) line.split(" "));
    assertThat(plain.exitCode()).isEqualTo(exitCode);
    assertThat(plain.out()).isEmpty();
    assertThat(plain.err()).hasLineCount(1).contains(words);

    JsonNode error = EventJson.tree(Invocation.of((Object[]) (line + " --json").split(" ")).err());
    assertThat(error.get("error").asText()).isNotBlank();
    assertThat(error.get("fix").asText()).isNotBlank();
    assertThat(error.get("message").asText() + " " + error.get("fix").asText()).contains(words);
  }

  @Test
  void aReplayIntoAClosedPipeEndsQuietly() throws Exception {
    Process process = java("replay", SampleTable.named("orders").folder().toString()).start();
    process.getInputStream().close();

    assertThat(process.getErrorStream()).isEmpty();
    assertThat(process.waitFor()).isZero();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskIsAFailure() throws Exception {
    Process process = java("--version").redirectOutput(new File("/dev/full")).start();

    assertThat(process.getErrorStream())
        .asString(StandardCharsets.UTF_8)
        .hasLineCount(1)
        .contains("Cannot write the output");
    assertThat(process.waitFor()).isEqualTo(1);
  }

  @Test
  void aLocalReplayLoadsNoneOfTheHeavyLibraries() throws Exception {
    Path loaded = folder.resolve("classes.txt");
    ProcessBuilder replay = java("replay", SampleTable.named("orders").folder().toString());
    replay.command().add(1, "-Xlog:class+load:file=" + loaded);

    assertThat(replay.redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor()).isZero();
    assertThat(Files.readAllLines(loaded))
        .anyMatch(line -> line.contains(" org.apache.iceberg.TableMetadata "))
        .noneMatch(
            Pattern.compile(
                    " (org.apache.(flink|hadoop|kafka|parquet)|dev.cel|io.openlineage|software.amazon)\\.")
                .asPredicate());
  }

  private static ProcessBuilder java(String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Bergwatch.class.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().remove("JAVA_TOOL_OPTIONS"); // Java announces it on stderr.
    return builder;
  }
}
