package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every release's savepoint restores, at another parallelism and against a broker that has never
 * heard of its transactions, and each operator goes on where it was. {@link FreezeSavepoint} says
 * where that is.
 */
class FrozenSavepointTest {
  static final Path RELEASES = Checkout.resolve("job/cli/src/test/resources").resolve("savepoints");

  @ParameterizedTest
  @ValueSource(strings = "0.1.0")
  void restores(String release, @TempDir Path folder) throws IOException {
    Path frozen = RELEASES.resolve(release);
    try (FrozenLake world = new FrozenLake(folder)) {
      TestTable orders = world.upload(frozen.resolve("tables"), "orders");
      world.upload(frozen.resolve("tables"), "denied");
      orders.set("owner", "ana");
      orders.compact(
          "eu", orders.liveFiles(orders.snapshotId()).stream().map(DataFile.class::cast).toList());
      String restore =
          "flink: {execution.state-recovery.path: %s}"
              .formatted(new TextNode(StateDir.uriOf(frozen.resolve("savepoint"))));
      // The savepoint is to be older than this, even on the day it was taken.
      String yaml =
          world.yaml(1).replace("exactly-once", "exactly-once\n  transaction-timeout: 30s");

      try (RunningJob job = RunningJob.start(folder, yaml + restore)) {
        job.topic(Topic.CHANGES).awaitEvents(EventType.VERSION_COMPLETED, 3);
        assertThat(types(job, "sales.orders"))
            .startsWith("gap.detected", "property.changed", "version.completed", "snapshot.added");
        assertThat(job.topic(Topic.CHANGES).awaitEvents(EventType.GAP_DETECTED, 1))
            .extracting(gap -> gap.data(Gap.class).reason())
            .containsExactly(Gap.Reason.DELIVERY_UNCERTAIN);
        assertThat(types(job, "sales.denied"))
            .containsExactly("table.recovered", "property.changed", "version.completed");

        assertThat(job.topic(Topic.ALERTS).awaitEvents(EventType.ALERT_RESOLVED, 2))
            .extracting(alert -> alert.data(Alert.class).rule())
            .containsExactlyInAnyOrder("owned", "table-failing");
        job.topic(Topic.MAINTENANCE).awaitEvents(EventType.MAINTENANCE_RESOLVED, 1);
        // Five reads were under way, and the compaction adds a file.
        job.topic(Topic.FILES).awaitEvents(EventType.FILE_INSPECTED, 6);
        // Lineage knows the schema only from its state.
        assertThat(job.topic(Topic.LINEAGE).awaitRecords(1))
            .allMatch(record -> record.value().contains("\"amount\""));
        String firstSnapshot = Long.toString(orders.table().currentSnapshot().parentId());
        await("what the endpoints had refused")
            .atMost(Duration.ofMinutes(1))
            .untilAsserted(
                () -> {
                  assertThat(world.receiver.accepted("/lineage"))
                      .anyMatch(body -> body.contains(firstSnapshot));
                  assertThat(world.receiver.accepted("/alerts"))
                      .first()
                      .asString()
                      .contains("owned");
                });
      }
    }
  }

  private static List<String> types(RunningJob job, String table) {
    return job.topic(Topic.CHANGES).events().stream()
        .filter(event -> event.subject().equals(table))
        .map(event -> event.type().shortName())
        .toList();
  }
}
