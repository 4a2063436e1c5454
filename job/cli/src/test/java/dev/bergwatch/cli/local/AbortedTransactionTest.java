package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.cli.testing.TestBroker;
import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AbortedTransactionTest {
  @Test
  void eventsThatTheBrokerAbortedAreFollowedByAGap(@TempDir Path folder) throws Exception {
    try (Lake lake = Lake.jdbc(folder);
        Admin admin = TestBroker.admin()) {
      TestTable orders = lake.create("sales.orders");
      String yaml =
          lake.yaml()
              + "watch: {poll-interval: 100ms, heartbeat-interval: 0s}\n"
              + TestBroker.yaml()
              + "  delivery: exactly-once\n  transaction-timeout: 3s\n";
      Config config = Config.load(RunningJob.configuration(folder, yaml));
      try (ManualJob job = new ManualJob(config);
          TopicReader changes = new TopicReader(config.kafka(), Topic.CHANGES)) {
        job.checkpointUntil("the baseline", () -> !changes.events().isEmpty());
        long abortedBefore = aborted(admin, config);

        orders.set("owner", "lost");
        await().atMost(Duration.ofMinutes(1)).until(() -> aborted(admin, config) > abortedBefore);
        int seen = changes.events().size();
        job.checkpointUntil("another event", () -> changes.events().size() > seen);

        assertThat(changes.events().get(seen).data())
            .isInstanceOfSatisfying(
                Gap.class,
                gap -> assertThat(gap.reason()).isEqualTo(Gap.Reason.DELIVERY_UNCERTAIN));
        assertThat(changes.events())
            .extracting(ChangeEvent::type)
            .doesNotContain(EventType.PROPERTY_CHANGED);
      }
    }
  }

  @Test
  void aTimeoutThatEveryTransactionWouldMissIsRefused(@TempDir Path folder) {
    String yaml =
        "catalogs: {lake: {type: hadoop, warehouse: w}}\ncheckpoint-interval: 10m\n"
            + TestBroker.yaml()
            + "  delivery: exactly-once\n";

    Invocation run = Invocation.of("run", "--config", RunningJob.configuration(folder, yaml));

    assertThat(run.exitCode()).isNotZero();
    assertThat(run.err()).hasLineCount(1).contains("kafka.transaction-timeout", "checkpoint");
  }

  private static long aborted(Admin admin, Config config) throws Exception {
    String prefix = config.kafka().transactionalIdPrefix() + "-changes";
    return admin.listTransactions().all().get().stream()
        .filter(transaction -> transaction.transactionalId().startsWith(prefix))
        .filter(transaction -> transaction.state() == TransactionState.COMPLETE_ABORT)
        .count();
  }
}
