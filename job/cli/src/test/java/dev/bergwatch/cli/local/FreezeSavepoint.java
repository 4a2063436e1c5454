package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.kafka.Delivery;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.job.config.Config;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes a savepoint with state in every operator, for {@link FrozenSavepointTest}. Run it once for
 * a release, with {@code -Dtest=FreezeSavepoint -Drelease=VERSION}; what it wrote is never redone.
 */
class FreezeSavepoint {
  @Test
  void freeze(@TempDir Path folder) throws Exception {
    Path target = FrozenSavepointTest.RELEASES.resolve(System.getProperty("release"));
    assertThat(target).doesNotExist();
    try (FrozenLake world = new FrozenLake(folder)) {
      TestTable orders = world.create("orders");
      TestTable denied = world.create("denied");
      world.receiver.answer(503);
      world.s3.traffic().hang("/orders/data/");
      Config config = Config.load(RunningJob.configuration(folder, world.yaml(2)));
      try (ManualJob job = new ManualJob(config);
          TopicReader changes = new TopicReader(config.kafka(), Topic.CHANGES);
          TopicReader alerts = new TopicReader(config.kafka(), Topic.ALERTS);
          TopicReader maintenance = new TopicReader(config.kafka(), Topic.MAINTENANCE)) {
        job.checkpointUntil("the baselines", () -> changes.events().size() == 4);
        world.s3.traffic().fail("/denied/", 403);
        denied.set("comment", "not read before the savepoint");
        TestTable.commit(orders.table().newAppend(), smallFiles(orders));
        job.checkpointUntil(
            "an unowned table, a failing one and a request",
            () -> alerts.events().size() == 2 && maintenance.events().size() == 1);

        // Its events are in the savepoint's own transaction.
        orders.set("comment", "read before the savepoint");
        await().atMost(Duration.ofMinutes(1)).until(() -> sentUncommitted(config, "read before"));
        Path savepoint = job.stopWithSavepoint();

        FileUtils.copy(flinkPath(savepoint), flinkPath(target.resolve("savepoint")), false);
        world.download(target.resolve("tables"));
      }
    }
  }

  /** Under names that the restoring test's own files cannot have. */
  private static List<DataFile> smallFiles(TestTable table) {
    return table.newFiles("eu", 5).stream()
        .map(
            file ->
                DataFiles.builder(table.table().spec())
                    .copy(file)
                    .withPath(file.location().replace("/data-", "/frozen-"))
                    .build())
        .toList();
  }

  private static boolean sentUncommitted(Config config, String text) {
    Map<String, String> client = new HashMap<>(config.kafka().client());
    client.put("isolation.level", "read_uncommitted");
    KafkaSettings eager =
        new KafkaSettings(
            client, Delivery.AT_LEAST_ONCE, Duration.ZERO, "", config.kafka().topics());
    try (TopicReader changes = new TopicReader(eager, Topic.CHANGES)) {
      return changes.records().stream().anyMatch(record -> record.value().contains(text));
    }
  }

  private static org.apache.flink.core.fs.Path flinkPath(Path path) {
    return new org.apache.flink.core.fs.Path(path.toUri());
  }
}
