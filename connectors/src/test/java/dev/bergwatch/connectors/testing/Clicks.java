package dev.bergwatch.connectors.testing;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** A real table that is partitioned by the hour, and files for it with chosen statistics. */
public record Clicks(TestTable table) {
  public static final String WATERMARK = "kafka.connect.valid-through-ts";

  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "ts", Types.TimestampType.withZone()),
          Types.NestedField.optional(2, "customer", Types.StringType.get()),
          Types.NestedField.optional(3, "amount", Types.DoubleType.get()));

  public static Clicks create(Lake lake, String name) {
    return new Clicks(
        lake.create(name, SCHEMA, PartitionSpec.builderFor(SCHEMA).hour("ts").build(), Map.of()));
  }

  /** A time of 2026-01-31 in UTC, as in {@code 09:30}. */
  public static Instant at(String time) {
    return Instant.parse("2026-01-31T" + time + ":00Z");
  }

  /** Every row has this time, a customer, and an amount from 1 to 9. */
  public DataFile file(Instant time, long rows) {
    return file(time, rows, 0, 1, 9);
  }

  public DataFile file(Instant time, long rows, long withoutCustomer, double least, double most) {
    return file(
        time,
        new Metrics(
            rows,
            null,
            Map.of(1, rows, 2, rows, 3, rows),
            Map.of(1, 0L, 2, withoutCustomer, 3, 0L),
            Map.of(3, 0L),
            bounds(time, least),
            bounds(time, most)));
  }

  public DataFile file(Instant time, Metrics metrics) {
    PartitionSpec spec = table.table().spec();
    PartitionData partition = new PartitionData(spec.partitionType());
    ChronoUnit unit =
        spec.fields().get(0).name().endsWith("day") ? ChronoUnit.DAYS : ChronoUnit.HOURS;
    partition.set(0, (int) unit.between(Instant.EPOCH, time));
    return DataFiles.builder(spec)
        .withPath(table.table().location() + "/data/" + UUID.randomUUID() + ".parquet")
        .withFileSizeInBytes(TestFiles.BYTES)
        .withPartition(partition)
        .withMetrics(metrics)
        .build();
  }

  public void append(DataFile... files) {
    commit(table.table().newAppend(), files);
  }

  /** As Kafka Connect's sink commits. */
  public void appendThrough(Object watermark, DataFile... files) {
    commit(table.table().newAppend().set(WATERMARK, watermark.toString()), files);
  }

  private static void commit(AppendFiles append, DataFile... files) {
    TestTable.commit(append, List.of(files));
  }

  private static Map<Integer, ByteBuffer> bounds(Instant time, double amount) {
    Map<Integer, ByteBuffer> bounds = new HashMap<>();
    bounds.put(1, Conversions.toByteBuffer(SCHEMA.findType(1), time.toEpochMilli() * 1000));
    bounds.put(3, Conversions.toByteBuffer(SCHEMA.findType(3), amount));
    return bounds;
  }
}
