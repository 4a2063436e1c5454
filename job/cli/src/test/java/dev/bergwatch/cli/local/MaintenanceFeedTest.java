package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.connectors.http.Receiver;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.connectors.testing.Traffic;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceResolution;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The feed inside the real job. */
class MaintenanceFeedTest {
  @TempDir Path folder;

  @Test
  void aWebhookGetsTheRequestsOfItsTablesAndTheirResolutions() {
    try (Lake lake = Lake.hadoop(folder);
        Receiver scheduler = new Receiver()) {
      String settings =
          """
          maintenance: {settle: 0s}
          alerts:
            webhooks: {name: jobs, url: "%s", events: maintenance, tables: lake.sales.orders}
          """;
      String yaml =
          lake.yaml() + RunningJob.QUICK_WATCH + settings.formatted(scheduler.url("/jobs"));
      TestTable orders = lake.create("sales.orders");
      List<DataFile> files = orders.append(5);
      lake.create("sales.returns").append(5);
      try (RunningJob job = RunningJob.start(folder, yaml)) {
        job.awaitPrinted(EventType.MAINTENANCE_REQUESTED, 2);
        orders.compact("eu", files);
        await().atMost(Duration.ofMinutes(1)).until(() -> scheduler.accepted("/jobs").size() == 2);
      }
      assertThat(scheduler.accepted("/jobs"))
          .map(EventSchemas::check)
          .map(event -> event.get("type").asText() + " " + event.get("subject").asText())
          .containsExactly(
              "bergwatch.maintenance.requested sales.orders",
              "bergwatch.maintenance.resolved sales.orders");
    }
  }

  @Test
  void aRequestFromOneRunIsResolvedInTheNextWhileAnotherTablesCheckHangs() {
    S3Server s3 = S3Server.shared();
    try (Lake lake = Lake.jdbc(folder, s3)) {
      // The source reads no manifest here, so whatever hangs on one is a check.
      String yaml =
          lake.yaml() + RunningJob.QUICK_WATCH + "  files: none\nmaintenance: {settle: 0s}\n";
      TestTable orders = lake.create("sales.orders");
      TestTable stuck = lake.create("sales.stuck");
      List<DataFile> files = orders.append(5);
      MaintenanceRequest request;
      try (RunningJob once = RunningJob.once(folder, yaml)) {
        request =
            once.awaitPrinted(EventType.MAINTENANCE_REQUESTED, 1)
                .get(0)
                .data(MaintenanceRequest.class);
      }
      stuck.append(5);

      try (Traffic.Fault hang = s3.traffic().hang("GET .*/stuck/metadata/.*-m0.avro");
          RunningJob job = RunningJob.start(folder, yaml)) {
        await().atMost(Duration.ofMinutes(1)).until(() -> hang.hits() > 0);
        orders.compact("eu", files);

        assertThat(
                job.awaitPrinted(EventType.MAINTENANCE_RESOLVED, 1)
                    .get(0)
                    .data(MaintenanceResolution.class))
            .extracting("requestId", "reason")
            .containsExactly(request.requestId(), MaintenanceResolution.Reason.CURED);
        job.stop(); // With a savepoint, which the hanging check must not hold up.
        assertThat(job.printed())
            .extracting(ChangeEvent::type)
            .doesNotContain(EventType.MAINTENANCE_REQUESTED);
      }
    }
  }
}
