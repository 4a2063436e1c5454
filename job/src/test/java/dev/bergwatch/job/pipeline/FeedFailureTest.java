package dev.bergwatch.job.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.http.Receiver;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.TableDropped;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

/** The real feeds on a MiniCluster, given events that none of them can decode. */
class FeedFailureTest {
  private static final EventScope TABLE =
      new EventScope("id", "lake", "sales.orders", "uuid", "v1", 1, "");
  private static final Event DROPPED =
      TABLE.event(
          EventType.TABLE_DROPPED, EventJson.mapper().convertValue(Map.of(), TableDropped.class));

  @Test
  void everyFeedSkipsTheEventSaysSoAndCarriesOn() throws Exception {
    try (Receiver receiver = new Receiver()) {
      String yaml =
          "footers: {tables: '*'}\nalerts: {webhooks: {name: hook, url: '%s'}}"
              .formatted(receiver.url("/hook"));

      List<Event> alerts =
          alerts(
                  yaml,
                  broken(EventType.TABLE_RENAMED),
                  broken(EventType.FILE_ADDED),
                  broken(EventType.FILE_INSPECTED),
                  DROPPED)
              .executeAndCollect(100);

      assertThat(alerts)
          .map(alert -> EventSchemas.check(alert).decode().data(Alert.class))
          .extracting(Alert::rule, Alert::item, Alert::causeType)
          .containsExactlyInAnyOrder(
              tuple("feed-failed", "alerts", "bergwatch.table.renamed"),
              tuple("feed-failed", "outages", "bergwatch.table.renamed"),
              tuple("feed-failed", "lineage", "bergwatch.table.renamed"),
              tuple("feed-failed", "maintenance", "bergwatch.table.renamed"),
              tuple("feed-failed", "footers", "bergwatch.file.added"),
              tuple("feed-failed", "alerts", "bergwatch.file.inspected"),
              tuple("table-dropped", null, "bergwatch.table.dropped"));
      assertThat(receiver.accepted("/hook"))
          .containsExactlyInAnyOrderElementsOf(alerts.stream().map(Event::toString).toList());
    }
  }

  @Test
  void aFailureDownstreamStillFailsTheJob() {
    MapFunction<Event, String> full =
        alert -> {
          throw new IOException("The sink is full");
        };

    assertThatThrownBy(() -> alerts("", DROPPED).map(full, Types.STRING).executeAndCollect(1))
        .hasRootCauseMessage("The sink is full");
  }

  private static DataStream<Event> alerts(String yaml, Event... events) {
    DataStream<Event> all =
        StreamExecutionEnvironment.createLocalEnvironment(
                2,
                new Configuration()
                    .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                    .set(JobManagerOptions.BIND_HOST, "127.0.0.1"))
            .fromData(events);
    Feeds feeds = new Feeds(Config.parse(yaml));
    DataStream<Event> inspections = feeds.footers(all);
    feeds.maintenance(all);
    FeedInput toJudge = new FeedInput(all, inspections);
    Feeds.Judged judged = feeds.tableRules(toJudge);
    feeds.lineage(toJudge, judged.alerts());
    return feeds.alerts(
        toJudge, feeds.authors(all, judged.alerts(), Set.of("lake")).alerts(), judged.partitions());
  }

  private static Event broken(EventType type) {
    return new Event(
        TABLE.tableId(), TABLE.key(), type, TABLE.id(type).toString(), new byte[] {'{'});
  }
}
