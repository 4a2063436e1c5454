package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.pipeline.LineOutput;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.MaintenanceRequest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes a {@link FrozenRelease} with work under way in every feed, for {@link FrozenStateTest}.
 * Run it once on a release's own code, with {@code -Dtest=FreezeState -Drelease=VERSION}; what it
 * wrote is never redone.
 *
 * <p>The commits that follow the restore are frozen too, because Iceberg refuses to commit to a
 * table whose last version lies in the clock's future.
 */
class FreezeState {
  private static final int HALF_SENT_FILES = 100;

  @TempDir private Path folder;

  @Test
  @Timeout(600)
  void freeze() throws Exception {
    FrozenRelease release = FrozenRelease.named(System.getProperty("release"));
    assertThat(release.folder()).doesNotExist();
    try (FrozenLake world = new FrozenLake(folder)) {
      TestTable orders = world.create("orders");
      TestTable denied = world.create("denied");
      TestTable events = world.create("events");
      world.receiver.answer(503);
      world.s3.traffic().hang("/orders/data/");
      String yaml = FrozenRelease.yaml(world, 2);
      KafkaSettings kafka = Config.parse(yaml).kafka();
      try (TopicReader files = new TopicReader(kafka, Topic.FILES);
          TopicReader alerts = new TopicReader(kafka, Topic.ALERTS);
          TopicReader maintenance = new TopicReader(kafka, Topic.MAINTENANCE);
          TopicReader lineage = new TopicReader(kafka, Topic.LINEAGE)) {
        try (LocalJob job = startSlowly(yaml)) {
          CompletableFuture<Void> underWay =
              CompletableFuture.runAsync(
                  () -> {
                    files.awaitEvents(EventType.VERSION_COMPLETED, 3);
                    world.s3.traffic().fail("/denied/", 403);
                    denied.set("comment", "not read before the stop");
                    orders.append(5);
                    maintenance.awaitEvents(EventType.MAINTENANCE_REQUESTED, 1);
                    // An unowned table, and a failing one.
                    alerts.awaitEvents(EventType.ALERT_RAISED, 2);
                    // Each value raises an alert, whose three and two repeats are held.
                    for (int i = 0; i < 7; i++) {
                      orders.set("write.wap.enabled", String.valueOf(i % 2 == 1));
                    }
                    files.awaitEvents(EventType.PROPERTY_CHANGED, 7);
                    TestTable.commit(events.table().newAppend(), largeFiles(events));
                    files.awaitEvents(EventType.FILE_ADDED, 5 + 1);
                  });
          job.runUntil(underWay);
          underWay.join();
        }
        FrozenRelease.copy(folder.resolve("state"), release.folder().resolve("stopped"));
        int sent = files.awaitEvents(EventType.FILE_ADDED, 0).size();

        try (LocalJob job = startSlowly(yaml)) {
          job.superviseUntil(
              CompletableFuture.runAsync(() -> files.awaitEvents(EventType.FILE_ADDED, sent + 5)));
        }
        FrozenRelease.copy(folder.resolve("state"), release.folder().resolve("killed"));
        assertThat(alerts.events()).as("alerts, with the repeats still held").hasSize(4);

        // These close the fold by their commit time, whatever the clock says at the restore.
        long foldEndMs = System.currentTimeMillis() + FrozenRelease.FOLD_WINDOW.toMillis();
        await().forever().until(() -> System.currentTimeMillis() > foldEndMs);
        orders.set("owner", "ana");
        orders.compact(
            "eu",
            orders.liveFiles(orders.snapshotId()).stream().map(DataFile.class::cast).toList());
        world.download(release.tables());

        world.s3.traffic().reset();
        world.receiver.answer(200);
        Map<String, Map<String, List<String>>> idsAfter = new TreeMap<>();
        for (String state : List.of("stopped", "killed")) {
          try (RunningJob job =
              release.resume(state, folder.resolve(state), FrozenRelease.yaml(world, 2))) {
            idsAfter.put(state, FrozenRelease.ids(job));
            if (state.equals("stopped")) {
              // With the five small files, and the one that replaced them.
              assertThat(sent + job.topic(Topic.FILES).awaitEvents(EventType.FILE_ADDED, 0).size())
                  .isEqualTo(HALF_SENT_FILES + 6);
            }
          }
        }
        record(release, alerts, maintenance, lineage, idsAfter);
      }
    }
  }

  /** Too large to be worth a maintenance request. */
  private static List<DataFile> largeFiles(TestTable table) {
    return Stream.generate(() -> TestFiles.data(table.table(), "eu", 1000, 512L << 20))
        .limit(HALF_SENT_FILES)
        .toList();
  }

  private LocalJob startSlowly(String yaml) {
    String slow = "exactly-once\n  interceptor.classes: " + SlowFiles.class.getName();
    return LocalJob.start(
        Config.load(RunningJob.configuration(folder, yaml.replace("exactly-once", slow))),
        new LineOutput() {
          @Override
          public void println(byte[] line) {}

          @Override
          public void flush() {}
        });
  }

  private static void record(
      FrozenRelease release,
      TopicReader alerts,
      TopicReader maintenance,
      TopicReader lineage,
      Map<String, Map<String, List<String>>> idsAfter)
      throws IOException {
    FrozenRelease.Recording recording =
        new FrozenRelease.Recording(
            maintenance.events().get(0).data(MaintenanceRequest.class).requestId(),
            alerts.events().stream().map(event -> event.data(Alert.class)).toList(),
            lineage.records().stream()
                .map(record -> Fingerprint.of(record.value()).toString())
                .toList(),
            idsAfter);
    Files.writeString(
        release.recordingFile(),
        EventJson.mapper().writerWithDefaultPrettyPrinter().writeValueAsString(recording) + "\n");
  }

  /** Holds up each file event of one table, so that a stop falls inside its manifest. */
  public static final class SlowFiles implements ProducerInterceptor<byte[], byte[]> {
    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
      if (new String(record.value(), StandardCharsets.UTF_8).contains("/events/data/")) {
        LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
      }
      return record;
    }

    @Override
    public void onAcknowledgement(RecordMetadata metadata, Exception failure) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }
}
