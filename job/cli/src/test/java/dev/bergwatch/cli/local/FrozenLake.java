package dev.bergwatch.cli.local;

import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.cli.testing.TestBroker;
import dev.bergwatch.connectors.http.Receiver;
import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.TestTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileInfo;

/** The world in which a frozen savepoint was taken and is restored: its tables and its settings. */
final class FrozenLake implements AutoCloseable {
  static final Path RESOURCES = Checkout.resolve("job/cli/src/test/resources");
  static final String LOCATION = "s3://" + S3Server.BUCKET + "/frozen/";

  final S3Server s3 = S3Server.shared();
  final Receiver receiver = new Receiver();
  final Lake lake;

  private final S3FileIO io = new S3FileIO();

  FrozenLake(Path folder) {
    lake = Lake.jdbc(folder, s3);
    io.initialize(s3.writerProperties());
    io.deletePrefix(LOCATION);
  }

  /** Every feed is on. */
  String yaml(int parallelism) {
    return lake.yaml()
        + RunningJob.QUICK_WATCH
        + TestBroker.yaml()
        + """
          delivery: exactly-once
        parallelism: %d
        alerts:
          failing-after: 1s
          policies: [{name: owned, property: owner, tables: [lake.sales.orders]}]
          webhooks: [{name: pager, format: alertmanager, url: '%s', attempts: 1000}]
        lineage: {http: {url: '%s', attempts: 1000}}
        maintenance: {settle: 200ms, actions: [rewrite_data_files]}
        footers: {tables: [lake.sales.orders]}
        """
            .formatted(parallelism, receiver.url("/alerts"), receiver.url("/lineage"));
  }

  TestTable create(String name) {
    TableIdentifier id = TableIdentifier.of("sales", name);
    Table table =
        lake.catalog()
            .buildTable(id, TestTable.SCHEMA)
            .withPartitionSpec(TestTable.BY_REGION)
            .withLocation(LOCATION + name)
            .create();
    return new TestTable(lake.catalog(), id, table);
  }

  /** Copies the tables' files out of S3. */
  void download(Path target) throws IOException {
    for (FileInfo file : io.listPrefix(LOCATION)) {
      Path copy = target.resolve(file.location().substring(LOCATION.length()));
      Files.createDirectories(copy.getParent());
      try (InputStream in = io.newInputFile(file.location()).newStream()) {
        Files.copy(in, copy);
      }
    }
  }

  /** Puts a table's files back, and registers its newest version. */
  TestTable upload(Path tables, String name) throws IOException {
    return lake.register("sales." + name, uploadFiles(tables, name));
  }

  /** Returns the newest metadata file among them. */
  String uploadFiles(Path tables, String name) throws IOException {
    String head = "";
    try (Stream<Path> files = Files.list(tables.resolve(name).resolve("metadata"))) {
      for (Path file : files.sorted().toList()) {
        String location = LOCATION + name + "/metadata/" + file.getFileName();
        try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
          Files.copy(file, out);
        }
        head = location.endsWith(".metadata.json") ? location : head;
      }
    }
    return head;
  }

  @Override
  public void close() {
    s3.traffic().reset();
    receiver.close();
    io.close();
    lake.close();
  }
}
