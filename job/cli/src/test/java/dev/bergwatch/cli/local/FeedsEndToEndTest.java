package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.analysis.lineage.OpenLineageSpec;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.cli.testing.TestBroker;
import dev.bergwatch.connectors.http.Receiver;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.connectors.testing.Traffic;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Alerts and lineage from the real job, on a real broker and over HTTP. */
class FeedsEndToEndTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @Test
  void bothFeedsCarryOnAcrossARestore(@TempDir Path folder) {
    try (Lake lake = Lake.jdbc(folder);
        Receiver hook = new Receiver();
        Receiver down = new Receiver()) {
      String yaml =
          lake.yaml()
              + RunningJob.QUICK_WATCH
              + "  start: earliest\n"
              + TestBroker.yaml()
              + """
          parallelism: 2
          alerts:
            policies: {name: owned, property: owner, tables: "lake.sales.*"}
            freshness: {name: fresh, within: 1h}
            webhooks:
              - {name: hook, url: "%s"}
              - {name: down, url: "%s", attempts: 100}
          lineage:
            http: {url: "%s", attempts: 100}
          """
                  .formatted(hook.url("/alerts"), down.url("/alerts"), down.url("/lineage"));
      TestTable orders = lake.create("sales.orders", Map.of("owner", "sales"));
      orders.set("gc.enabled", "true");
      orders.append(1);
      lake.create("dbt.model");
      down.answer(503);

      try (RunningJob job = RunningJob.start(folder, yaml)) {
        orders.unset("owner");
        orders.set("gc.enabled", "false");
        lake.create("dbt.model__tmp");
        job.topic(Topic.LINEAGE).awaitRecords(2);
        lake.rename("dbt.model", "dbt.model__backup");
        lake.rename("dbt.model__tmp", "dbt.model");
        job.topic(Topic.LINEAGE).awaitRecords(4);
        lake.drop("dbt.model__backup");
        job.topic(Topic.LINEAGE).awaitRecords(5);
        await().atMost(PATIENCE).until(() -> hook.accepted("/alerts").size() == 2);
      }

      orders.set("owner", "finance");
      orders.append(2);
      orders.table().updateSchema().deleteColumn("amount").commit();
      down.answer(200);

      try (RunningJob job = RunningJob.once(folder, yaml)) {
        assertAlerts(job, hook, down);

        List<String> lineage =
            job.topic(Topic.LINEAGE).records().stream().map(record -> record.value()).toList();
        assertThat(lineage.stream().map(OpenLineageSpec::check))
            .extracting(
                run ->
                    run.at("/outputs/0/facets/lifecycleStateChange/lifecycleStateChange").asText())
            .containsExactlyInAnyOrder("", "CREATE", "RENAME", "RENAME", "DROP", "", "ALTER");
        assertThat(down.accepted("/lineage")).containsExactlyInAnyOrderElementsOf(lineage);
        assertThat(
                Invocation.of(
                        "replay",
                        "lake.sales.orders",
                        "--format",
                        "openlineage",
                        "--config",
                        folder.resolve("bergwatch.yaml"))
                    .succeeded()
                    .lines())
            .as("a backfill")
            .hasSize(3)
            .isSubsetOf(lineage);
      }
    }
  }

  @Test
  void silenceAndAnOutageAreNoticedAndResolved(@TempDir Path folder) {
    try (RestServer server = new RestServer(folder)) {
      TestTable orders = server.lake().create("sales.orders");
      IntStream.range(0, 5).forEach(i -> server.lake().create("other.t" + i));
      String yaml =
          server.lake().yaml()
              + RunningJob.QUICK_WATCH
              + """
            heartbeat-interval: 200ms
          alerts:
            failing-after: 2s
            freshness: {name: fresh, within: 1s, tables: "lake.sales.*"}
          """;
      try (RunningJob job = RunningJob.start(folder, yaml)) {
        job.awaitPrinted(EventType.ALERT_RAISED, 1);
        try (Traffic.Fault outage = server.traffic().fail(".*", 500)) {
          job.awaitPrinted(EventType.ALERT_RAISED, 2);
          assertThat(outage.hits()).isPositive();
        }
        job.awaitPrinted(EventType.ALERT_RESOLVED, 1);
        orders.append(1);
        job.awaitPrinted(EventType.ALERT_RESOLVED, 2);

        assertThat(job.printed())
            .filteredOn(event -> event.data() instanceof Alert)
            .extracting(
                ChangeEvent::type, ChangeEvent::table, event -> event.data(Alert.class).rule())
            .startsWith(
                tuple(EventType.ALERT_RAISED, "lake.sales.orders", "fresh"),
                tuple(EventType.ALERT_RAISED, "lake.*", "table-failing"),
                tuple(EventType.ALERT_RESOLVED, "lake.*", "table-failing"),
                tuple(EventType.ALERT_RESOLVED, "lake.sales.orders", "fresh"));
      }
    }
  }

  /** The topic has each alert once, and the webhooks all but the historical one. */
  private static void assertAlerts(RunningJob job, Receiver hook, Receiver down) {
    List<String> alerts =
        job.topic(Topic.ALERTS).records().stream().map(record -> record.value()).toList();
    assertThat(alerts.stream().map(EventSchemas::check))
        .extracting(
            alert -> alert.get("type").asText(),
            alert -> alert.at("/data/rule").asText(),
            alert -> alert.at("/data/historical").asBoolean())
        .containsExactly(
            tuple("bergwatch.alert.raised", "sensitive-property", true),
            tuple("bergwatch.alert.raised", "owned", false),
            tuple("bergwatch.alert.raised", "sensitive-property", false),
            tuple("bergwatch.alert.resolved", "owned", false),
            tuple("bergwatch.alert.raised", "breaking-schema", false));
    assertThat(hook.accepted("/alerts")).isEqualTo(alerts.subList(1, 5));
    assertThat(down.accepted("/alerts")).isEqualTo(alerts.subList(1, 5));
  }
}
