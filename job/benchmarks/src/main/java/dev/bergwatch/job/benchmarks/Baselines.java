package dev.bergwatch.job.benchmarks;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bergwatch.model.value.TextBuffer;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.util.JsonUtil;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** What a team would write with Iceberg's API in place of bergwatch. Each runs as a process. */
public final class Baselines {
  static final String TOPIC = "baseline";

  /** For the job and for the baseline alike; they are the job's defaults for file events. */
  static final Map<String, String> PRODUCER =
      Map.of("compression.type", "lz4", "batch.size", "262144", "linger.ms", "25");

  private interface FileConsumer {
    void accept(DataFile file, PartitionSpec spec) throws IOException;
  }

  private Baselines() {}

  public static void main(String[] args) throws IOException {
    switch (args[0]) {
      case "library" -> library(FolderTable.open(args[1]));
      case "producer" -> producer(FolderTable.open(args[1]), args[2]);
      case "versions" -> versions(FolderTable.open(args[1]));
      case "inflate" -> inflate(FolderTable.open(args[1]));
      case "serial" -> serial(Files.readAllLines(Path.of(args[1])));
      default -> throw new IllegalArgumentException("No such baseline: " + args[0]);
    }
  }

  /** A line of JSON for each added file. Its bounds stay hex, so it does less than bergwatch. */
  private static void library(Table table) throws IOException {
    OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
    try (JsonGenerator json = JsonUtil.factory().createGenerator(out)) {
      eachAddedFile(
          table,
          (file, spec) -> {
            ContentFileParser.toJson(file, spec, json);
            json.writeRaw('\n');
          });
    }
  }

  /** The same into Kafka. Prints the seconds that it took once the producer was connected. */
  @SuppressWarnings("FutureReturnValueIgnored") // The caller counts what reached the topic.
  private static void producer(Table table, String brokers) throws IOException {
    Map<String, Object> settings = new HashMap<>(PRODUCER);
    settings.put("bootstrap.servers", brokers);
    byte[] key = TextBuffer.utf8("lake.bench.events");
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    try (var kafka =
            new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        JsonGenerator json = JsonUtil.factory().createGenerator(value)) {
      kafka.partitionsFor(TOPIC);
      long start = System.nanoTime();
      eachAddedFile(
          table,
          (file, spec) -> {
            value.reset();
            ContentFileParser.toJson(file, spec, json);
            json.flush();
            kafka.send(new ProducerRecord<>(TOPIC, key, value.toByteArray()));
          });
      kafka.flush();
      System.out.println(Bench.secondsSince(start));
    }
  }

  /** Parses every earlier metadata file, and reads no manifest. */
  private static void versions(Table table) {
    for (var earlier : FolderTable.metadata(table).previousFiles()) {
      System.out.println(TableMetadataParser.read(table.io(), earlier.file()).lastUpdatedMillis());
    }
  }

  /** Decompresses every manifest on one thread, and decodes nothing. */
  private static void inflate(Table table) throws IOException {
    for (ManifestFile manifest : table.currentSnapshot().allManifests(table.io())) {
      try (var avro =
          new DataFileStream<>(
              Files.newInputStream(Path.of(manifest.path())), new GenericDatumReader<>())) {
        long bytes = 0;
        while (avro.hasNext()) {
          bytes += avro.nextBlock().remaining();
        }
        System.out.println(bytes);
      }
    }
  }

  /** Fetches the files one at a time, and decodes nothing. */
  private static void serial(List<String> locations) throws IOException {
    try (S3FileIO s3 = new S3FileIO()) {
      s3.initialize(Map.of());
      for (String location : locations) {
        try (InputStream in = s3.newInputFile(location).newStream()) {
          System.out.println(in.readAllBytes().length);
        }
      }
    }
  }

  private static void eachAddedFile(Table table, FileConsumer consumer) throws IOException {
    for (Snapshot snapshot : table.snapshots()) {
      for (DataFile file :
          SnapshotChanges.builderFor(table).snapshot(snapshot).build().addedDataFiles()) {
        consumer.accept(file, table.spec());
      }
    }
  }
}
