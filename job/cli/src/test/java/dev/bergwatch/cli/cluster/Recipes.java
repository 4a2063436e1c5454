package dev.bergwatch.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PropertyChange;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the code of docs/consumers.md, and holds its output to the events that the topics have. */
record Recipes(String broker, List<ChangeEvent> events) {

  void checkShell() throws IOException, InterruptedException {
    List<String> scripts = blocks("sh");
    assertThat(scripts).hasSize(2);
    List<String> changes =
        of(EventType.PROPERTY_CHANGED)
            .map(
                event -> {
                  PropertyChange change = event.data(PropertyChange.class);
                  return "%s %s %s: %s -> %s"
                      .formatted(
                          EventJson.time(event.time().toEpochMilli()),
                          event.subject(),
                          change.key(),
                          change.before(),
                          change.after());
                })
            .toList();
    assertThat(shell(scripts.get(0))).isNotEmpty().containsExactlyInAnyOrderElementsOf(changes);
    assertThat(shell(scripts.get(1)))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            countsBySubject(EventType.SNAPSHOT_PUBLISHED).entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .toList());
  }

  void checkSql(StandaloneCluster cluster, String jar, Path folder)
      throws IOException, InterruptedException {
    Path script =
        Files.writeString(
            folder.resolve("recipes.sql"),
            "SET 'sql-client.execution.result-mode' = 'tableau';\n"
                + String.join("\n", blocks("sql")));
    String output =
        cluster.run(
            "sql-client.sh",
            "--jar",
            jar,
            "--file",
            script.toString(),
            "--history",
            folder.resolve("history").toString());
    assertThat(output)
        .doesNotContain("[ERROR]")
        .containsPattern("\\| +owner \\| +" + of(EventType.PROPERTY_CHANGED).count() + " \\| 2");
    assertThat(countsBySubject(EventType.FILE_ADDED))
        .isNotEmpty()
        .allSatisfy(
            (table, files) ->
                assertThat(output).containsPattern("\\| +" + table + " \\| +" + files + " \\|"));
  }

  private Stream<ChangeEvent> of(EventType type) {
    return events.stream().filter(event -> event.type() == type);
  }

  private Map<String, Long> countsBySubject(EventType type) {
    return of(type).collect(Collectors.groupingBy(ChangeEvent::subject, Collectors.counting()));
  }

  private List<String> blocks(String language) throws IOException {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(Checkout.resolve("docs/consumers.md")))
        .results()
        .map(block -> block.group(1).replace("localhost:9092", broker))
        .toList();
  }

  private static List<String> shell(String script) throws IOException, InterruptedException {
    Process shell =
        new ProcessBuilder("bash", "-o", "pipefail", "-c", script)
            .redirectErrorStream(true)
            .start();
    String output = new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(shell.waitFor()).as(output).isZero();
    return output.lines().map(String::strip).toList();
  }
}
