package dev.bergwatch.connectors.catalog;

import static dev.bergwatch.connectors.catalog.Clients.assertThatFailureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.policy.Masking;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MetadataFilesTest {
  @TempDir Path folder;

  static Stream<Named<Consumer<ObjectNode>>> habitsOfOtherWriters() {
    return Stream.of(
        Named.of(
            "null parent", root -> root.withObject("/snapshots/0").putNull("parent-snapshot-id")),
        Named.of("null properties", root -> root.putNull("properties")),
        Named.of("null refs", root -> root.putNull("refs")),
        Named.of("empty refs", root -> root.putObject("refs")),
        Named.of(
            "numeric summary",
            root -> root.withObject("/snapshots/0/summary").put("added-records", 7)),
        Named.of("v3 without next-row-id", root -> root.put("format-version", 3)),
        Named.of(
            "only source-ids",
            root -> {
              ObjectNode field = root.withObject("/partition-specs/0/fields/0");
              field.putArray("source-ids").add(field.remove("source-id"));
            }),
        Named.of("a clock that ran back", root -> root.put("last-updated-ms", 1000)));
  }

  @ParameterizedTest
  @MethodSource("habitsOfOtherWriters")
  void readsWhatOnlyJavaRefuses(Consumer<ObjectNode> habit) throws IOException {
    Path original = SampleTable.named("orders").head();
    Path edited = Files.copy(original, folder.resolve("v1.metadata.json"));
    MetadataEdits.edit(edited.toString(), habit);

    TableVersion expected = read(original);
    TableVersion actual = read(edited);
    assertThat(actual.log()).isNotEmpty().isEqualTo(expected.log());
    assertThat(actual.metadata().snapshots()).isEqualTo(expected.metadata().snapshots());
    assertThat(Digest.of(actual.ref(), actual.metadata(), Masking.DEFAULT, "").mainSnapshotId())
        .isEqualTo(expected.metadata().currentSnapshot().snapshotId());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                              | no JSON object
      [1]                                             | no JSON object
      {"properties":{"token":canary}}                 | not complete JSON
      {"format-version":2,"properties":{"token":"can  | not complete JSON
      {"format-version":{"token":"canary"}}           | not valid table metadata
      """)
  void aBrokenFileIsLostAndItsContentIsNotQuoted(String content, String reason) throws IOException {
    Path file = Files.writeString(folder.resolve("v1.metadata.json"), content);
    assertThatThrownBy(() -> read(file)).isInstanceOf(LostFileException.class);
    assertThatFailureOf(() -> read(file))
        .contains(file.toString(), reason)
        .doesNotContain("canary");
  }

  /** In a process of its own, since the limits follow the heap. */
  @Test
  void oversizedFilesAreRefusedUnderA512MbHeapAndALargeRealOneIsRead() throws Exception {
    ObjectNode large =
        (ObjectNode) EventJson.tree(Files.readAllBytes(SampleTable.named("orders").head()));
    ObjectNode snapshot = large.withObject("/snapshots/0");
    for (int id = 1; id <= 20_000; id++) {
      large.withArray("/snapshots").add(snapshot.deepCopy().put("snapshot-id", id));
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeap.class.getName()));
    command.add(gzip("long", "{\"a\":\"", "x".repeat(1 << 20), 64));
    command.add(gzip("wide", "{\"a\":[", "{},".repeat(1 << 20), 15));
    command.add(gzip("deep", "{\"a\":", "[", 100_000));
    command.add(Files.write(folder.resolve("large"), EventJson.bytes(large)).toString());

    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> lines =
        new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
            .lines()
            .toList();

    assertThat(process.waitFor()).as("%s", lines).isZero();
    assertThat(lines)
        .satisfiesExactly(
            line -> assertThat(line).contains("a tenth of the heap"),
            line -> assertThat(line).contains("too large for this heap"),
            line -> assertThat(line).contains("deeper than 500"),
            line -> assertThat(line).isEqualTo(large.get("snapshots").size() + " snapshots"));
  }

  private String gzip(String name, String start, String repeated, int times) throws IOException {
    Path file = folder.resolve(name);
    try (OutputStream out =
        new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(file)))) {
      out.write(start.getBytes(StandardCharsets.UTF_8));
      byte[] piece = repeated.getBytes(StandardCharsets.UTF_8);
      for (int i = 0; i < times; i++) {
        out.write(piece);
      }
    }
    return file.toString();
  }

  private static TableVersion read(Path file) {
    return MetadataFiles.read(TableFolder.storage(), file.toString());
  }

  /** Prints one line about each file. */
  static final class SmallHeap {
    public static void main(String[] files) {
      for (String file : files) {
        try {
          System.out.println(read(Path.of(file)).metadata().snapshots().size() + " snapshots");
        } catch (LostFileException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }
}
