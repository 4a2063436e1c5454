package dev.bergwatch.connectors.catalog;

import static dev.bergwatch.connectors.catalog.Clients.assertThatFailureOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A folder is given in the order of writing. {@code a>b} is b with a in its log, {@code #a} a bare
 * UUID that starts with that digit, and {@code a!} a file that is cut short.
 */
class HeadFinderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          00000-a>#f #f>#1 #1>#b           |         | #b
          #9>#3 #3>#5                      |         | #5
          00000-c>00000-a 00000-a>00000-b  |         | 00000-b
          v1>#a #a>#b                      |         | #b
          v1-x>v2-x v2-x>v10-x             |         | v10-x
          v9.zstd>v10.zstd                 | 9       | v10.zstd
          v1>v2 v2>#a                      | 2       | v2
          v1>v2 v2>00000-a                 |         | 00000-a
          00056-a>00057-a 00000-b>00001-b  |         | 00001-b
          00000-a>00001-x 00000-a>00001-a 00001-a>00002-a | | 00002-a
          old 00000-a>00001-a              |         | 00001-a
          first>second                     | second  | second
          """)
  void theNewestVersionIsFoundUnderAnyNaming(String files, String hint, String head)
      throws IOException {
    write(files, hint);
    assertThat(head()).isEqualTo(name(head));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          00000-a #b                |
          00000-a>#a 00000-a>#b     |
          00000-a #b!               |
          #a #b                     |
          v1>#a                     |
          v1>v2 v2>00000-a          | 2
          v1>#a #a>#b               | 1
          first>second              | first
          00056-a>00057-a 00000-b   |
          """)
  void anOldVersionIsNeverPassedOffAsTheTable(String files, String hint) throws IOException {
    write(files, hint);
    assertThatFailureOf(this::head).contains("Cannot tell which file");
  }

  @Test
  void aTableThatWasCreatedAgainIsFoundHoweverManyCommitsOfTheOldOneFailed() throws IOException {
    String old =
        IntStream.range(0, 40)
            .mapToObj(n -> "%1$05d-a>%2$05d-failed %1$05d-a>%2$05d-a".formatted(n, n + 1))
            .skip(10)
            .collect(Collectors.joining(" "));
    write(old + " 00041-a>00042-a 00000-b>00001-b", null);
    assertThat(head()).isEqualTo(name("00001-b"));
  }

  @Test
  void aTieInTimeIsNoReasonToTakeTheNumberedFile() throws IOException {
    write("00000-a", null);
    Files.copy(folder.resolve(name("00000-a")), folder.resolve(name("#b")));
    assertThatFailureOf(this::head).contains("Cannot tell which file");
  }

  @Test
  void tooManyFilesWithoutAnOrderAreNotAllRead() throws IOException {
    write(
        IntStream.range(0, 200).mapToObj(n -> "x" + n).collect(Collectors.joining(" ")) + " v1",
        null);
    assertThatFailureOf(this::head).contains("Cannot tell which file", "…");
  }

  private String head() {
    return TableFolder.open(folder.toString()).version().ref().fileName();
  }

  private void write(String files, String hint) throws IOException {
    long clock = 0;
    for (String step : files.split(" ", -1)) {
      ObjectNode root = EventJson.mapper().createObjectNode().put("format-version", 1);
      root.putObject("schema").putArray("fields");
      List<String> line = List.of(step.split(">", -1));
      Path parent = null;
      for (String stem : line) {
        Path file = folder.resolve(name(stem.replace("!", "")));
        if (parent != null) {
          log(root, parent);
        }
        if (!Files.exists(file)) {
          String json = root.put("last-updated-ms", ++clock).toString();
          Files.writeString(file, stem.endsWith("!") ? json.substring(0, 9) : json);
        }
        parent = file;
      }
    }
    if (hint != null) {
      Files.writeString(folder.resolve(VersionHint.FILE_NAME), hint);
    }
  }

  private static void log(ObjectNode root, Path parent) throws IOException {
    root.putArray("metadata-log")
        .addObject()
        .put("metadata-file", parent.toString())
        .set("timestamp-ms", EventJson.tree(Files.readAllBytes(parent)).get("last-updated-ms"));
  }

  private static String name(String stem) {
    return stem.replaceFirst("#(.)", "$10000000-0000-4000-8000-000000000000") + ".metadata.json";
  }
}
