package dev.bergwatch.cli.local;

import static dev.bergwatch.connectors.testing.Clicks.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.connectors.http.Receiver;
import dev.bergwatch.connectors.testing.Clicks;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PartitionReady;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Quality rules, anomalies and readiness inside the real job. */
class DataRulesTest {
  private static final String RULES =
      """
      readiness: {by: watermark}
      lineage: {http: {url: "%1$s/lineage"}}
      maintenance: {enabled: false}
      alerts:
        quality: [{name: sane, column: amount, min: 0}, {name: blind, column: price, min: 0}]
        anomalies: {name: usual}
        webhooks: [{name: dag, url: "%1$s/dag", events: readiness}, {name: chat, url: "%1$s/chat"}]
      parallelism: %2$s
      """;

  @Test
  void allThreeGoOnAfterARestoreAtAnotherParallelism(@TempDir Path folder) {
    try (Lake lake = Lake.jdbc(folder);
        Receiver receiver = new Receiver()) {
      Clicks clicks = Clicks.create(lake, "web.clicks");
      String yaml = lake.yaml() + RunningJob.QUICK_WATCH;
      DataFile load = clicks.file(at("02:10"), 7);
      try (RunningJob job = RunningJob.start(folder, yaml + RULES.formatted(receiver.url(""), 1))) {
        clicks.append(clicks.file(at("01:10"), 5));
        clicks.appendThrough(at("02:00"), load);
        job.awaitPrinted(EventType.PARTITION_READY, 1);
        assertThat(job.awaitPrinted(EventType.ALERT_RAISED, 2))
            .extracting(alert -> alert.data(Alert.class).item())
            .containsExactly("price", "learning");
      }
      clicks.append(load);
      clicks.appendThrough(at("03:00"), clicks.file(at("01:20"), 1, 0, -4, 4));

      try (RunningJob job = RunningJob.start(folder, yaml + RULES.formatted(receiver.url(""), 2))) {
        assertThat(job.awaitPrinted(EventType.PARTITION_READY, 1))
            .extracting(ready -> ready.data(PartitionReady.class).rows())
            .containsExactly(14L);
        assertThat(job.awaitPrinted(EventType.ALERT_RAISED, 2))
            .extracting(alert -> alert.data(Alert.class))
            .extracting(Alert::rule, Alert::item)
            .containsExactly(tuple("usual", "duplicate load"), tuple("sane", "amount"));
        await()
            .atMost(Duration.ofMinutes(1))
            .untilAsserted(
                () -> {
                  assertThat(types(receiver.accepted("/dag")))
                      .containsExactly("partition.ready", "partition.late", "partition.ready");
                  assertThat(types(receiver.accepted("/chat")))
                      .hasSize(4)
                      .containsOnly("alert.raised");
                  assertThat(receiver.accepted("/lineage"))
                      .anyMatch(run -> run.contains("\"name\":\"usual: duplicate load\""))
                      .anyMatch(run -> run.contains("\"actual\":\"-4.0\""));
                });
      }
    }
  }

  private static List<String> types(List<String> bodies) {
    return bodies.stream()
        .map(body -> EventSchemas.check(body).get("type").asText().replace("bergwatch.", ""))
        .toList();
  }
}
