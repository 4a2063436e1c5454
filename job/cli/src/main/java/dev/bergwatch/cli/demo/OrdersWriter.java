package dev.bergwatch.cli.demo;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/**
 * The demo's writer: a table of made-up orders in a SQLite catalog, written through Iceberg's API
 * as any engine would. It knows nothing of bergwatch.
 */
final class OrdersWriter implements AutoCloseable {
  static final TableIdentifier ORDERS = TableIdentifier.of("sales", "orders");
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "order_id", Types.LongType.get()),
          Types.NestedField.required(2, "ordered_at", Types.TimestampType.withZone()),
          Types.NestedField.optional(3, "country", Types.StringType.get()),
          Types.NestedField.optional(4, "total", Types.DecimalType.of(10, 2)));
  private static final PartitionSpec BY_DAY =
      PartitionSpec.builderFor(SCHEMA).day("ordered_at").build();
  private static final List<String> COUNTRIES = List.of("BR", "DE", "IN", "JP", "NO", "US");
  private static final String WRITER = "demo-shop";

  private final Path folder;
  private final JdbcCatalog catalog = new JdbcCatalog();
  private final LocalDate day = LocalDate.now(ZoneOffset.UTC).minusDays(1);
  private final Random random = new Random(1);
  private long orders;
  private int files;

  OrdersWriter(Path folder) {
    this.folder = folder;
    catalog.setConf(new Configuration());
    catalog.initialize(
        "lake", Map.of("uri", catalogUri(), "warehouse", warehouse(), "jdbc.schema-version", "V1"));
    catalog.createNamespace(ORDERS.namespace());
  }

  /** In WAL mode, the job's polls do not wait for a commit. */
  String catalogUri() {
    return "jdbc:sqlite:" + folder.resolve("catalog.db") + "?journal_mode=WAL";
  }

  String warehouse() {
    return folder.resolve("warehouse").toString();
  }

  /** Writes a file that goes nowhere, so that the story does not wait for Parquet to load. */
  void rehearse() {
    Table table =
        catalog
            .newCreateTableTransaction(TableIdentifier.of("sales", "rehearsal"), SCHEMA, BY_DAY)
            .table();
    table.io().deleteFile(write(table, List.of(order(SCHEMA))).location());
    orders = 0;
    files = 0;
  }

  void createOtherTables() {
    new OtherTables(catalog).create();
  }

  void open() {
    catalog.createTable(ORDERS, SCHEMA, BY_DAY, Map.of("owner", "sales"));
  }

  void append(int fileCount, int rowsEach) {
    Table table = table();
    AppendFiles append = table.newFastAppend().set("engine-name", WRITER);
    for (int file = 0; file < fileCount; file++) {
      append.appendFile(
          write(table, Stream.generate(() -> order(table.schema())).limit(rowsEach).toList()));
    }
    append.commit();
  }

  void appendNegated(int rows) {
    Table table = table();
    List<Record> faulty = Stream.generate(() -> order(table.schema())).limit(rows).toList();
    faulty.forEach(
        order -> order.setField("total", ((BigDecimal) order.getField("total")).negate()));
    table.newFastAppend().set("engine-name", WRITER).appendFile(write(table, faulty)).commit();
  }

  /** Says that the day has all its orders. Those that still come will be late. */
  void closeDay() {
    table()
        .newFastAppend()
        .set("engine-name", WRITER)
        .set("shop.watermark", day.plusDays(1).atStartOfDay(ZoneOffset.UTC).toString())
        .commit();
  }

  void setProperty(String key, String value) {
    table().updateProperties().set(key, value).commit();
  }

  void addCoupons() {
    table().updateSchema().addColumn("coupon", Types.StringType.get()).commit();
  }

  void createViews() {
    new DemoViews(catalog).create();
  }

  void dropCountry() {
    table().updateSchema().deleteColumn("country").commit();
  }

  void undoLastCommit() {
    Table table = table();
    table.manageSnapshots().rollbackTo(table.currentSnapshot().parentId()).commit();
  }

  /** Reads every live file and writes their rows as one. */
  void compact() {
    Table table = table();
    RewriteFiles rewrite = table.newRewrite().set("engine-name", WRITER);
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        try (CloseableIterable<Record> file = read(table, task.file())) {
          file.forEach(rows::add);
        }
        rewrite.deleteFile(task.file());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    rewrite.addFile(write(table, rows)).commit();
  }

  String metadataFile() {
    return TableUtil.metadataFileLocation(table());
  }

  @Override
  public void close() {
    catalog.close();
  }

  private Table table() {
    return catalog.loadTable(ORDERS);
  }

  private Record order(Schema schema) {
    Record order = GenericRecord.create(schema);
    order.setField("order_id", ++orders);
    order.setField(
        "ordered_at",
        day.atStartOfDay().atOffset(ZoneOffset.UTC).plusSeconds(random.nextInt(86_400)));
    if (schema.findField("country") != null) {
      order.setField("country", COUNTRIES.get(random.nextInt(COUNTRIES.size())));
    }
    order.setField("total", BigDecimal.valueOf(500 + random.nextInt(20_000), 2));
    if (schema.findField("coupon") != null && random.nextInt(4) == 0) {
      order.setField("coupon", "WELCOME");
    }
    return order;
  }

  private DataFile write(Table table, List<Record> rows) {
    PartitionData partition = new PartitionData(table.spec().partitionType());
    partition.set(0, Math.toIntExact(day.toEpochDay()));
    String name = "orders-%04d.parquet".formatted(++files);
    String location = table.locationProvider().newDataLocation(table.spec(), partition, name);
    try {
      DataWriter<Record> writer =
          Parquet.writeData(table.io().newOutputFile(location))
              .forTable(table)
              .withPartition(partition)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        writer.write(rows);
      }
      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static CloseableIterable<Record> read(Table table, DataFile file) {
    return Parquet.read(table.io().newInputFile(file))
        .project(table.schema())
        .createReaderFunc(stored -> GenericParquetReaders.buildReader(table.schema(), stored))
        .build();
  }
}
