package dev.bergwatch.connectors.catalog;

import static dev.bergwatch.connectors.catalog.CatalogCheck.expect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventJson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Transaction;

/**
 * Commits through the REST endpoint of a Nessie server, and reads on standard input what a running
 * job makes of each commit; see {@code .ci/checks}.
 */
final class NessieRestCheck {
  private final BufferedReader job =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

  private NessieRestCheck() {}

  /** Takes the endpoint's URI. */
  public static void main(String[] arguments) throws IOException {
    try (Lake lake = new Lake(Map.of("type", "rest", "uri", arguments[0]), Map.of())) {
      new NessieRestCheck().play(lake.create("sales.orders"));
    }
  }

  private void play(TestTable orders) throws IOException {
    expect("a new table", nextVersion(), List.of());
    List<DataFile> first = orders.append(2);
    expect("the first append", nextVersion(), lines("file.added", first, "main created"));
    List<DataFile> second = orders.append(1);
    expect("the next append", nextVersion(), lines("file.added", second, "main advanced"));
    expect("the parent that Nessie serves", orders.table().currentSnapshot().parentId(), null);
    orders.set("a", "1");
    expect("a property", nextVersion(), List.of("property a"));
    orders.delete(second);
    expect("a delete", nextVersion(), lines("file.removed", second, "main advanced"));

    Transaction both = orders.table().newTransaction();
    List<DataFile> files =
        new ArrayList<>(TestTable.commit(both.newAppend(), orders.newFiles("eu", 1)));
    files.addAll(0, TestTable.commit(both.newAppend(), orders.newFiles("us", 1)));
    both.commitTransaction();
    List<String> skipped = lines("file.added", files, "main moved");
    skipped.add(0, "gap metadata_missing, routine true");
    expect("two commits at once", nextVersion(), skipped);

    // A table's alerts are in order, so no false one can follow this.
    orders.set("gc.enabled", "true");
    expect(
        "the first alert",
        next("bergwatch.alert.raised").at("/data/rule").asText(),
        "sensitive-property");
  }

  private List<String> nextVersion() throws IOException {
    List<String> lines = new ArrayList<>();
    while (true) {
      JsonNode event = next("bergwatch.");
      JsonNode data = event.get("data");
      String type = event.get("type").asText().replace("bergwatch.", "");
      switch (type) {
        case "file.added", "file.removed" -> lines.add(type + " " + data.get("path").asText());
        case "ref.changed" -> lines.add("main " + data.get("change").asText());
        case "property.changed" -> lines.add("property " + data.get("key").asText());
        case "gap.detected" ->
            lines.add("gap " + data.get("reason").asText() + ", routine " + data.path("routine"));
        case "alert.raised", "table.failed" -> throw new AssertionError(event);
        case "version.completed" -> {
          return lines;
        }
        default -> {}
      }
    }
  }

  private JsonNode next(String typePrefix) throws IOException {
    for (String line = job.readLine(); line != null; line = job.readLine()) {
      JsonNode event = EventJson.tree(line);
      if (event.get("type").asText().startsWith(typePrefix)) {
        return event;
      }
    }
    throw new AssertionError("The job has ended");
  }

  private static List<String> lines(String type, List<DataFile> files, String last) {
    return new ArrayList<>(
        Stream.concat(files.stream().map(file -> type + " " + file.location()), Stream.of(last))
            .toList());
  }
}
