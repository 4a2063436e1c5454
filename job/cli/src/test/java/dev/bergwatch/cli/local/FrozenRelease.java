package dev.bergwatch.cli.local;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/**
 * What {@link FreezeState} keeps of one release: the state folders {@code stopped} and {@code
 * killed}, the tables, and a {@link Recording}.
 */
record FrozenRelease(Path folder) {
  static final Duration FOLD_WINDOW = Duration.ofMinutes(2);

  /**
   * What the release sent.
   *
   * @param raised the alerts before the stop, all of which the webhook had refused
   * @param undeliveredLineage a fingerprint of each message that the endpoint had refused
   * @param idsAfter for each state folder, the {@link #ids} when the release resumed from it
   */
  record Recording(
      String requestId,
      List<Alert> raised,
      List<String> undeliveredLineage,
      Map<String, Map<String, List<String>>> idsAfter) {}

  static FrozenRelease named(String release) {
    return new FrozenRelease(FrozenLake.RESOURCES.resolve("frozen").resolve(release));
  }

  static String yaml(FrozenLake world, int parallelism) {
    return world
        .yaml(parallelism)
        .replace("alerts:\n", "alerts:\n  fold-window: %ds\n".formatted(FOLD_WINDOW.toSeconds()));
  }

  Path tables() {
    return folder.resolve("tables");
  }

  Path recordingFile() {
    return folder.resolve("recording.json");
  }

  Recording recording() throws IOException {
    return EventJson.mapper().readValue(recordingFile().toFile(), Recording.class);
  }

  /** The savepoint with which the release stopped. */
  Path savepoint() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("stopped"))) {
      return files.filter(file -> file.endsWith("_metadata")).findAny().orElseThrow().getParent();
    }
  }

  /** Starts in an empty state folder, as after a move from a cluster. */
  RunningJob restoreSavepoint(Path home, String yaml) throws IOException {
    String path = new TextNode(StateDir.uriOf(savepoint())).toString();
    return RunningJob.start(
        home, yaml + "flink: {execution.state-recovery.path: %s}".formatted(path));
  }

  /** Starts in a copy of one of the state folders. */
  RunningJob resume(String stateFolder, Path home, String yaml) throws IOException {
    copy(folder.resolve(stateFolder), home.resolve("state"));
    return RunningJob.start(home, yaml);
  }

  /** Waits until every feed has gone on, and gives the ids that no clock goes into. */
  static Map<String, List<String>> ids(RunningJob job) {
    job.topic(Topic.FILES).awaitEvents(EventType.VERSION_COMPLETED, 4);
    Map<String, List<String>> ids = new TreeMap<>();
    ids.put("half-sent", idsOf(changes(job, "sales.events")));
    ids.put("later-commits", idsOf(changes(job, "sales.orders")));
    // Five reads were under way, and the compaction adds a file. They end in any order.
    ids.put(
        "footers", sortedIdsOf(job.topic(Topic.FILES).awaitEvents(EventType.FILE_INSPECTED, 6)));
    ids.put("fold", sortedIdsOf(awaitAlerts(job, "sensitive-property", 2)));
    ids.put("policy", idsOf(awaitAlerts(job, "owned", 1)));
    ids.put(
        "maintenance",
        idsOf(job.topic(Topic.MAINTENANCE).awaitEvents(EventType.MAINTENANCE_RESOLVED, 1)));
    return ids;
  }

  /** A table's events from the source, less the gap that depends on how old the state is. */
  static List<ChangeEvent> changes(RunningJob job, String table) {
    return job.topic(Topic.FILES).events().stream()
        .filter(event -> event.subject().equals(table))
        .filter(event -> event.type() != EventType.FILE_INSPECTED)
        .filter(
            event ->
                !(event.data() instanceof Gap gap && gap.reason() == Gap.Reason.DELIVERY_UNCERTAIN))
        .toList();
  }

  static List<ChangeEvent> awaitAlerts(RunningJob job, String rule, int count) {
    return await(count + " of " + rule)
        .atMost(Duration.ofSeconds(90))
        .pollInSameThread()
        .until(
            () ->
                job.topic(Topic.ALERTS).events().stream()
                    .filter(event -> event.data(Alert.class).rule().equals(rule))
                    .toList(),
            found -> found.size() >= count);
  }

  static void copy(Path from, Path to) throws IOException {
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(StateDir.uriOf(from)),
        new org.apache.flink.core.fs.Path(StateDir.uriOf(to)),
        false);
  }

  private static List<String> sortedIdsOf(List<ChangeEvent> events) {
    return idsOf(events).stream().sorted().toList();
  }

  private static List<String> idsOf(List<ChangeEvent> events) {
    return events.stream().map(ChangeEvent::id).toList();
  }
}
