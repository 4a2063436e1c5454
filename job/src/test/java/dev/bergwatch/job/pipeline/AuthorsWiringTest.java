package dev.bergwatch.job.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import dev.bergwatch.model.event.VersionCompleted;
import java.util.Set;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class AuthorsWiringTest {
  @Test
  void aClaimBecomesAnAttributionAndAnAlertsActor() throws Exception {
    EventScope version =
        new EventScope("id", "lake", "sales.orders", "uuid", "s3://b/1-a.metadata.json", 1, "");
    DataStream<Event> events =
        StreamExecutionEnvironment.createLocalEnvironment(
                1,
                new Configuration()
                    .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                    .set(JobManagerOptions.BIND_HOST, "127.0.0.1"))
            .fromData(
                version.event(
                    EventType.PROPERTY_CHANGED,
                    new PropertyChange(
                        "gc.enabled", PropertyChange.Kind.ADDED, null, "false", false)),
                version.event(
                    EventType.VERSION_COMPLETED, new VersionCompleted("0-a", null, false, null)),
                version.event(
                    EventType.AUTHOR_CLAIMED,
                    new AuthorClaim("etl", Evidence.HOOK, "1-a.metadata.json")));
    Feeds feeds = new Feeds(Config.parse("alerts: {author-wait: 1h}"));
    FeedInput input = new FeedInput(events, feeds.footers(events));
    Feeds.Judged judged = feeds.tableRules(input);
    Feeds.Authored authored = feeds.authors(events, judged.alerts(), Set.of("lake"));

    assertThat(
            feeds
                .alerts(input, authored.alerts(), judged.partitions())
                .union(authored.attributions())
                .executeAndCollect(9))
        .allMatch(event -> event.toString().contains("\"actor\":\"etl\""))
        .extracting(Event::type)
        .containsExactlyInAnyOrder(EventType.VERSION_ATTRIBUTED, EventType.ALERT_RAISED);
  }
}
