package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The first frozen savepoint restores, at another parallelism and against a broker that has never
 * heard of its transactions, and each operator goes on where it was. It holds an unowned table with
 * a maintenance request and five footer reads, a failing table, messages that both endpoints had
 * refused, and a change whose events were in the savepoint's own transaction.
 */
class FrozenSavepointTest {
  private static final Path FROZEN = FrozenLake.RESOURCES.resolve("savepoints/0.1.0");

  /**
   * An owner is set and the five files are compacted. Iceberg would refuse to make these commits by
   * a clock that is earlier than the table's last.
   */
  private static final Path NEXT_COMMITS = FROZEN.resolveSibling("0.1.0-next-commits");

  @Test
  void restores(@TempDir Path folder) throws IOException {
    try (FrozenLake world = new FrozenLake(folder)) {
      world.uploadFiles(FROZEN.resolve("tables"), "orders");
      TestTable orders = world.upload(NEXT_COMMITS, "orders");
      world.upload(FROZEN.resolve("tables"), "denied");
      String restore =
          "flink: {execution.state-recovery.path: %s}"
              .formatted(new TextNode(StateDir.uriOf(FROZEN.resolve("savepoint"))));
      // Its transaction has timed out, unless the clock says that it has yet to be taken.
      boolean timedOut = System.currentTimeMillis() > orders.metadata().lastUpdatedMillis();
      String yaml =
          world.yaml(1).replace("exactly-once", "exactly-once\n  transaction-timeout: 30s");

      try (RunningJob job = RunningJob.start(folder, yaml + restore)) {
        job.topic(Topic.CHANGES).awaitEvents(EventType.VERSION_COMPLETED, 3);
        List<String> ofOrders = types(job, "sales.orders");
        assertThat(ofOrders.stream().dropWhile("gap.detected"::equals))
            .startsWith("property.changed", "version.completed", "snapshot.added");
        if (timedOut) {
          assertThat(ofOrders).startsWith("gap.detected");
          assertThat(job.topic(Topic.CHANGES).awaitEvents(EventType.GAP_DETECTED, 1))
              .extracting(gap -> gap.data(Gap.class).reason())
              .containsExactly(Gap.Reason.DELIVERY_UNCERTAIN);
        }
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
