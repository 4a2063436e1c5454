package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.local.FrozenRelease.Recording;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.connectors.http.Receiver;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.MaintenanceResolution;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What a release left half done goes on exactly as that release would go on: from its savepoint,
 * and from its state folder after a stop and after a kill. {@link FreezeState} says what was under
 * way. The clock may be years before or after the day it ran.
 */
class FrozenStateTest {
  @ParameterizedTest
  @CsvSource({"0.1.0, savepoint, 1", "0.1.0, stopped, 2", "0.1.0, killed, 3"})
  void everyFeedGoesOn(String version, String from, int parallelism, @TempDir Path folder)
      throws IOException {
    FrozenRelease release = FrozenRelease.named(version);
    Recording recorded = release.recording();
    boolean savepoint = from.equals("savepoint");
    try (FrozenLake world = new FrozenLake(folder)) {
      world.upload(release.tables(), "orders");
      world.upload(release.tables(), "denied");
      TestTable halfSent = world.upload(release.tables(), "events");
      String yaml = FrozenRelease.yaml(world, parallelism);
      Path home = folder.resolve("another place");

      try (RunningJob job =
          savepoint ? release.restoreSavepoint(home, yaml) : release.resume(from, home, yaml)) {
        assertThat(FrozenRelease.ids(job))
            .isEqualTo(recorded.idsAfter().get(savepoint ? "stopped" : from));
        assertTheRestOfTheCommitArrives(job, halfSent);
        assertAlertsGoOn(job, recorded);
        assertThat(job.topic(Topic.MAINTENANCE).events())
            .extracting(event -> event.data(MaintenanceResolution.class))
            .extracting(
                MaintenanceResolution::requestId,
                MaintenanceResolution::reason,
                MaintenanceResolution::gain)
            // That release did not store which snapshot a request was made from.
            .containsExactly(tuple(recorded.requestId(), MaintenanceResolution.Reason.CURED, null));
        // Lineage knows the schema only from its state.
        assertThat(job.topic(Topic.LINEAGE).awaitRecords(1))
            .allMatch(record -> record.value().contains("\"amount\""));
        await("what the endpoints had refused")
            .atMost(Duration.ofMinutes(1))
            .untilAsserted(() -> assertDelivered(world.receiver, recorded));
      }
    }
  }

  private static void assertTheRestOfTheCommitArrives(RunningJob job, TestTable table) {
    List<String> all = TestTable.paths(table.liveFiles(table.snapshotId()));
    List<ChangeEvent> events = FrozenRelease.changes(job, "sales.events");
    List<String> rest =
        events.stream()
            .takeWhile(event -> event.type() == EventType.FILE_ADDED)
            .map(event -> event.data(FileInfo.class).path())
            .toList();
    assertThat(rest)
        .hasSizeBetween(1, all.size() - 1)
        .isEqualTo(all.subList(all.size() - rest.size(), all.size()));
    assertThat(events.get(rest.size()).type()).isEqualTo(EventType.SNAPSHOT_COMPLETED);
  }

  private static void assertAlertsGoOn(RunningJob job, Recording recorded) {
    for (String rule : List.of("owned", "table-failing")) {
      assertThat(FrozenRelease.awaitAlerts(job, rule, 1))
          .extracting(ChangeEvent::type, event -> event.data(Alert.class).alertId())
          .containsExactly(tuple(EventType.ALERT_RESOLVED, raised(recorded, rule).get(0)));
    }
    List<String> folded = raised(recorded, "sensitive-property");
    assertThat(FrozenRelease.awaitAlerts(job, "sensitive-property", 2))
        .extracting(event -> event.data(Alert.class))
        .extracting(Alert::alertId, Alert::count)
        .containsExactlyInAnyOrder(tuple(folded.get(0), 3), tuple(folded.get(1), 2));
  }

  private static List<String> raised(Recording recorded, String rule) {
    return recorded.raised().stream()
        .filter(alert -> alert.rule().equals(rule))
        .map(Alert::alertId)
        .toList();
  }

  private static void assertDelivered(Receiver receiver, Recording recorded) {
    assertThat(receiver.accepted("/lineage"))
        .map(body -> Fingerprint.of(body).toString())
        .containsOnlyOnceElementsOf(recorded.undeliveredLineage());
    assertThat(receiver.accepted("/alerts").stream().limit(recorded.raised().size()))
        .map(body -> EventJson.tree(body).at("/0/labels/alertname"))
        .map(JsonNode::asText)
        .containsExactlyInAnyOrderElementsOf(recorded.raised().stream().map(Alert::rule).toList());
  }
}
