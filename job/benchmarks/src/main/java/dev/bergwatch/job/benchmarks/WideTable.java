package dev.bergwatch.job.benchmarks;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The table of every benchmark: 20 columns with full statistics, in 365 daily partitions. */
final class WideTable {
  private static final List<String> TYPES =
      List.of("long", "string", "timestamptz", "double", "decimal(12,2)");
  private static final Schema SCHEMA =
      new Schema(
          IntStream.rangeClosed(1, 20)
              .mapToObj(
                  id ->
                      Types.NestedField.optional(
                          id,
                          "column_" + id,
                          Types.fromTypeName(TYPES.get((id - 1) % TYPES.size()))))
              .toList());
  static final PartitionSpec SPEC = PartitionSpec.builderFor(SCHEMA).day("column_3").build();

  private static final int HALF_RANGE = 40_000_000;

  private WideTable() {}

  static Table create(Path folder) {
    return create(FolderIO.LOCAL, folder.toString(), Map.of());
  }

  static Table create(FileIO io, String location, Map<String, String> properties) {
    return FolderTable.create(io, firstVersion(location, properties));
  }

  static TableMetadata firstVersion(String location, Map<String, String> properties) {
    return TableMetadata.newTableMetadata(SCHEMA, SPEC, location, properties);
  }

  static void appendOne(Table table, Random random) {
    table.newFastAppend().appendFile(file(random)).commit();
  }

  /**
   * A file with random statistics, which compress as badly as real ones, and no bytes behind it.
   */
  static DataFile file(Random random) {
    int day = 20_000 + random.nextInt(365);
    long records = 1_000L + random.nextInt(1_000_000);
    Metrics metrics =
        new Metrics(
            records,
            byColumn(type -> (long) random.nextInt(4_000_000)),
            byColumn(type -> records),
            byColumn(type -> (long) random.nextInt(100)),
            Map.of(),
            byColumn(type -> bound(type, day, random.nextInt(HALF_RANGE))),
            byColumn(type -> bound(type, day, HALF_RANGE + (long) random.nextInt(HALF_RANGE))));
    PartitionData partition = new PartitionData(SPEC.partitionType());
    partition.set(0, day);
    UUID name = new UUID(random.nextLong(), random.nextLong());
    return DataFiles.builder(SPEC)
        .withPath("s3://lake/bench/events/data/" + day + "/" + name + ".parquet")
        .withPartition(partition)
        .withFileSizeInBytes(60 * records)
        .withMetrics(metrics)
        .build();
  }

  private static <T> Map<Integer, T> byColumn(Function<Type, T> statistic) {
    Map<Integer, T> byId = new HashMap<>();
    SCHEMA.columns().forEach(column -> byId.put(column.fieldId(), statistic.apply(column.type())));
    return byId;
  }

  private static ByteBuffer bound(Type type, int day, long number) {
    Object value =
        switch (type.typeId()) {
          case STRING -> (number < HALF_RANGE ? "a-" : "z-") + Long.toHexString(7_919 * number);
          case TIMESTAMP -> TimeUnit.DAYS.toMicros(day) + TimeUnit.MILLISECONDS.toMicros(number);
          case DOUBLE -> number / 1e3;
          case DECIMAL -> BigDecimal.valueOf(number, 2);
          default -> number;
        };
    return Conversions.toByteBuffer(type, value);
  }
}
