package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.analysis.lineage.OpenLineageSpec;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.cli.testing.TestBroker;
import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views in the real job: to Kafka, to the other feeds, and across restores. */
class ViewsFeedTest {
  private static final String WATCH =
      RunningJob.QUICK_WATCH + "  views: true\n  view-poll-interval: 200ms\n";

  @TempDir Path folder;

  @Test
  void aDroppedColumnIsFollowedToTheViewsThatItBreaksAcrossACrashAndARescale() {
    try (Lake lake = Lake.jdbc(folder)) {
      TestTable orders = lake.create("sales.orders");
      lake.defineView("sales.big", "select id from orders where amount > 100", "id");
      String yaml = lake.yaml() + WATCH + TestBroker.yaml();
      try (RunningJob job = RunningJob.start(folder, yaml)) {
        lake.defineView("sales.top", "select id from big", "id");
        job.topic(Topic.CHANGES).awaitEvents(EventType.VIEW_CREATED, 1);
        job.kill();
      }
      orders.table().updateSchema().deleteColumn("amount").commit();

      try (RunningJob job = RunningJob.start(folder, yaml + "parallelism: 2\n")) {
        TopicReader alerts = job.topic(Topic.ALERTS);
        List<Alert> raised =
            alerts.awaitEvents(EventType.ALERT_RAISED, 2).stream()
                .map(event -> event.data(Alert.class))
                .toList();
        assertThat(raised)
            .extracting(Alert::rule)
            .containsExactly("breaking-schema", "view-broken");
        // The first waits for nothing, not even for a view's event that the crash makes the job
        // repeat.
        assertThat(raised.get(0).downstream()).startsWith("lake.sales.big");
        assertThat(raised.get(1).downstream()).containsExactly("lake.sales.big", "lake.sales.top");

        lake.defineView("sales.big", "select id from orders", "id");
        lake.renameView("sales.top", "sales.best");
        assertThat(alerts.awaitEvents(EventType.ALERT_RESOLVED, 1))
            .extracting(event -> event.data(Alert.class).rule())
            .containsExactly("view-broken");
        job.topic(Topic.CHANGES).awaitEvents(EventType.VIEW_RENAMED, 2);
        job.stop();

        assertThat(job.topic(Topic.FILES).records())
            .filteredOn(record -> record.value().contains("bergwatch.view.renamed"))
            .extracting(ConsumerRecord::key)
            .containsExactlyInAnyOrder("lake.sales.top", "lake.sales.best");
        job.topic(Topic.CHANGES).records().forEach(record -> EventSchemas.check(record.value()));
        assertThat(job.topic(Topic.LINEAGE).records())
            .map(record -> OpenLineageSpec.check(record.value()).at("/job/name").asText())
            .contains("iceberg:lake.sales.big:view", "iceberg:lake.sales.best:view");
      }
    }
  }

  @Test
  void runningOnceWaitsForViewsAndForWhatTheyBreak() {
    try (Lake lake = Lake.jdbc(folder)) {
      lake.create("sales.orders");
      lake.defineView("sales.ids", "select id from orders", "id");
      assertThat(RunningJob.once(folder, lake.yaml() + WATCH).printed())
          .extracting(ChangeEvent::type)
          .contains(EventType.VIEW_DISCOVERED);

      lake.drop("sales.orders");

      assertThat(RunningJob.once(folder, lake.yaml() + WATCH).printed())
          .filteredOn(event -> event.type() == EventType.ALERT_RAISED)
          .extracting(event -> event.data(Alert.class).message())
          .containsExactly(
              "The table was dropped. Downstream: lake.sales.ids",
              "A view is broken, since it was dropped: lake.sales.ids");
    }
  }
}
