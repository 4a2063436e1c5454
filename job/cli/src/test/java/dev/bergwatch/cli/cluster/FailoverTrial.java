package dev.bergwatch.cli.cluster;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.cli.chaos.Writers;
import dev.bergwatch.cli.demo.EmbeddedBroker;
import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.EventType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged jar in application mode, with high availability. {@code .ci/checks/51-failover}
 * starts ZooKeeper and runs this.
 */
@Timeout(value = 8, unit = TimeUnit.MINUTES)
class FailoverTrial {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void anotherJobManagerGoesOnWhereTheKilledOneStopped() throws Exception {
    System.out.println("The cluster's logs are in " + folder);
    String highAvailability =
        """
        high-availability.type: zookeeper
        high-availability.storageDir: %s
        high-availability.zookeeper.quorum: %s
        high-availability.zookeeper.client.session-timeout: 10s
        """
            .formatted(
                folder.resolve("ha").toUri(),
                requireNonNull(System.getenv("ZOOKEEPER"), "ZOOKEEPER"));
    try (StandaloneCluster cluster =
            new StandaloneCluster(folder.resolve("flink"), highAvailability);
        RestServer catalog = new RestServer(folder.resolve("catalog"));
        EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"))) {
      Path config =
          Files.writeString(
              folder.resolve("bergwatch.yaml"),
              catalog.lake().yaml()
                  + """
          watch: {start: earliest, poll-interval: 200ms, discovery-interval: 1s}
          kafka:
            bootstrap.servers: %s
            delivery: exactly-once
          """
                      .formatted(broker.bootstrapServers()));
      Writers writers = new Writers(catalog.lake(), 6, 2);
      cluster.startApplication(config);
      cluster.addTaskManager();
      commit(writers, 10);
      cluster.awaitCheckpoint();

      try (TopicReader files = new TopicReader(Config.load(config).kafka(), Topic.FILES);
          TopicReader changes = new TopicReader(Config.load(config).kafka(), Topic.CHANGES)) {
        changes.awaitEvents(EventType.VERSION_COMPLETED, writers.ledger().versions());

        // Some commits are on their way at the kill, and some are made while there is no leader.
        commit(writers, 15);
        cluster.killJobManager();
        commit(writers, 15);
        cluster.startApplication(config);
        cluster.awaitCheckpoint();
        assertThat(cluster.api().job("/checkpoints").at("/counts/restored").asInt()).isPositive();
        commit(writers, 10);

        changes.awaitEvents(EventType.VERSION_COMPLETED, writers.ledger().versions());
        files.awaitEvents(EventType.VERSION_COMPLETED, writers.ledger().versions());
        writers.ledger().assertMatches(files.events(), Topic.FILES);
        writers.ledger().assertMatches(changes.events(), Topic.CHANGES);
        System.out.printf(
            "%d versions gave %d events, each once%n",
            writers.ledger().versions(), files.events().size());
      }
    }
  }

  private static void commit(Writers writers, int commits) {
    IntStream.range(0, commits).forEach(i -> writers.commit());
  }
}
