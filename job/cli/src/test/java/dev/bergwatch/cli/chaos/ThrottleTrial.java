package dev.bergwatch.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.demo.EmbeddedBroker;
import dev.bergwatch.cli.testing.FlinkApi;
import dev.bergwatch.cli.testing.JobProcess;
import dev.bergwatch.cli.testing.TopicReader;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.SnapshotCompleted;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFile;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * One commit of a million files drains into a broker that takes 2 MB/s from all the job's producers
 * together, while another table's properties change. Run it with {@code .ci/trial throttle}.
 */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class ThrottleTrial {
  private static final int MANIFESTS = 10;
  private static final int FILES = 1_000_000;
  private static final double BYTES_PER_SECOND = 2_000_000;

  /**
   * With Kafka's 11, the rate is only an average: bursts alternate with seconds at a tenth of it.
   */
  private static final String QUOTA_WINDOWS = System.getProperty("quota.window.num", "2");

  private static final String CLIENT = "bergwatch";
  private static final TopicPartition FILES_TOPIC = new TopicPartition("bergwatch.files", 0);

  @Test
  void checkpointsKeepCompleting(@TempDir Path folder) throws Exception {
    try (Lake lake = Lake.jdbc(folder);
        EmbeddedBroker broker =
            EmbeddedBroker.start(
                folder.resolve("kafka"), Map.of("quota.window.num", QUOTA_WINDOWS));
        Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
      AppendFiles commit = millionFiles(lake.create("sales.large"));
      TestTable small = lake.create("sales.small");
      throttle(admin);
      String yaml =
          lake.yaml()
              + """
              kafka: {bootstrap.servers: '%s', client.id: %s, topics: {partitions: 1}}
              checkpoint-interval: 5s
              web-ui-port: 0
              """
                  .formatted(broker.bootstrapServers(), CLIENT);
      try (JobProcess job = new JobProcess(folder, yaml, Map.of());
          TopicReader changes =
              new TopicReader(KafkaSettings.of(broker.bootstrapServers()), Topic.CHANGES)) {
        FlinkApi flink = job.api();
        changes.awaitEvents(EventType.VERSION_COMPLETED, 2);
        commit.commit();
        Instant start = Instant.now();
        List<Long> delays = new ArrayList<>();
        while (records(admin) < FILES) {
          small.set("round", "" + delays.size());
          Instant committed = Instant.now();
          changes.awaitEvents(EventType.PROPERTY_CHANGED, delays.size() + 1);
          delays.add(Duration.between(committed, Instant.now()).toMillis());
        }
        double seconds = Duration.between(start, Instant.now()).toMillis() / 1000.0;
        assertThat(
                changes
                    .awaitEvents(EventType.SNAPSHOT_COMPLETED, 1)
                    .get(0)
                    .data(SnapshotCompleted.class)
                    .filesAdded())
            .isEqualTo(FILES);
        judge(flink.job("/checkpoints"), start, seconds, bytes(admin), delays);
        assertThat(job.log()).doesNotContain("restarts");
      }
    }
  }

  private static void judge(
      JsonNode checkpoints, Instant start, double seconds, long bytes, List<Long> delays) {
    long slowest = checkpoints.requiredAt("/summary/end_to_end_duration/max").asLong();
    Collections.sort(delays);
    System.out.printf(
        "%,d files in %.0f s, %.0f MB at %.2f MB/s; %d checkpoints, the slowest %d ms;"
            + " %d property changes of another table took %d ms (median) and %d ms (slowest)%n",
        FILES,
        seconds,
        bytes / 1e6,
        bytes / 1e6 / seconds,
        checkpoints.at("/counts/completed").asLong(),
        slowest,
        delays.size(),
        delays.get(delays.size() / 2),
        delays.get(delays.size() - 1));
    // Before the tasks are running, Flink counts each attempt as a failure.
    assertThat(checkpoints.at("/latest/failed/failure_timestamp").asLong())
        .isLessThan(start.toEpochMilli());
    assertThat(checkpoints.at("/latest/completed/latest_ack_timestamp").asLong())
        .isGreaterThan(System.currentTimeMillis() - 10_000);
    assertThat(slowest).isLessThan(5000);
    assertThat(bytes / seconds).as("the quota was the limit").isGreaterThan(0.8 * BYTES_PER_SECOND);
  }

  private static AppendFiles millionFiles(TestTable large) throws IOException {
    Table table = large.table();
    AppendFiles append = table.newFastAppend();
    for (int manifest = 0; manifest < MANIFESTS; manifest++) {
      OutputFile file =
          table.io().newOutputFile(table.location() + "/metadata/bulk-" + manifest + ".avro");
      ManifestWriter<DataFile> writer = ManifestFiles.write(2, table.spec(), file, null);
      try (writer) {
        for (int entry = 0; entry < FILES / MANIFESTS; entry++) {
          writer.add(TestFiles.data(table, "region-" + manifest, 1000 + entry, 512L << 20));
        }
      }
      append.appendManifest(writer.toManifestFile());
    }
    return append;
  }

  private static void throttle(Admin admin) throws Exception {
    ClientQuotaEntity client = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, CLIENT));
    ClientQuotaAlteration.Op rate =
        new ClientQuotaAlteration.Op("producer_byte_rate", BYTES_PER_SECOND);
    admin.alterClientQuotas(List.of(new ClientQuotaAlteration(client, List.of(rate)))).all().get();
  }

  private static long records(Admin admin) throws Exception {
    return admin
        .listOffsets(Map.of(FILES_TOPIC, OffsetSpec.latest()))
        .partitionResult(FILES_TOPIC)
        .get()
        .offset();
  }

  private static long bytes(Admin admin) throws Exception {
    return admin.describeLogDirs(List.of(1)).allDescriptions().get().get(1).values().stream()
        .mapToLong(directory -> directory.replicaInfos().get(FILES_TOPIC).size())
        .sum();
  }
}
