package dev.bergwatch.connectors.testing;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Describes data and delete files, with statistics, that have no bytes behind them. */
public final class TestFiles {
  /** The records in a data file, unless a test says otherwise. */
  public static final long RECORDS = 10;

  /** The size of a data file, unless a test says otherwise. */
  public static final long BYTES = 1000;

  private static final AtomicLong NUMBERS = new AtomicLong();

  private TestFiles() {}

  /**
   * A data file in the table's current spec. Partition fields of type string get {@code region},
   * the others null. Every top-level column has counts; long and string columns have bounds.
   */
  public static DataFile data(Table table, String region, long records, long bytes) {
    long number = NUMBERS.incrementAndGet();
    PartitionData partition = new PartitionData(table.spec().partitionType());
    for (int field = 0; field < partition.size(); field++) {
      if (partition.getType(field).typeId() == Type.TypeID.STRING
          && !table.spec().fields().get(field).transform().isVoid()) {
        partition.set(field, region);
      }
    }
    DataFiles.Builder file =
        DataFiles.builder(table.spec())
            .withPath(path(table, "data", number, "parquet"))
            .withFileSizeInBytes(bytes)
            .withMetrics(metrics(table.schema(), region, number, records));
    return (partition.size() == 0 ? file : file.withPartition(partition)).build();
  }

  /** One position delete against the file, for format version 2. */
  public static DeleteFile positionDeletes(Table table, DataFile target) {
    return positionDeletes(table, target, 1, true);
  }

  /**
   * So many position deletes, in the file's partition.
   *
   * @param naming whether the manifest tells which file they are for
   */
  public static DeleteFile positionDeletes(
      Table table, DataFile target, long count, boolean naming) {
    return deletes(table, target, "parquet")
        .ofPositionDeletes()
        .withReferencedDataFile(naming ? target.location() : null)
        .withRecordCount(count)
        .build();
  }

  public static DeleteFile equalityDeletes(Table table, DataFile neighbour, long keys) {
    return deletes(table, neighbour, "parquet")
        .ofEqualityDeletes(table.schema().columns().get(0).fieldId())
        .withRecordCount(keys)
        .build();
  }

  public static DeleteFile deletionVector(Table table, DataFile target, long count) {
    return deletes(table, target, "puffin")
        .ofPositionDeletes()
        .withReferencedDataFile(target.location())
        .withContentOffset(4)
        .withContentSizeInBytes(40)
        .withRecordCount(count)
        .build();
  }

  /** One delete by the table's first column, in the file's partition. */
  public static DeleteFile equalityDeletes(Table table, DataFile neighbour) {
    return equalityDeletes(table, neighbour, 1);
  }

  /** A deletion vector for each file, all in one Puffin file, for format version 3. */
  public static List<DeleteFile> deletionVectors(Table table, List<DataFile> targets) {
    String puffin = path(table, "vectors", NUMBERS.incrementAndGet(), "puffin");
    List<DeleteFile> vectors = new ArrayList<>();
    for (DataFile target : targets) {
      vectors.add(
          deletes(table, target, "puffin")
              .ofPositionDeletes()
              .withPath(puffin)
              .withReferencedDataFile(target.location())
              .withContentOffset(4 + 40L * vectors.size())
              .withContentSizeInBytes(40)
              .build());
    }
    return vectors;
  }

  private static FileMetadata.Builder deletes(Table table, DataFile target, String extension) {
    PartitionSpec spec = table.specs().get(target.specId());
    FileMetadata.Builder file =
        FileMetadata.deleteFileBuilder(spec)
            .withPath(path(table, "deletes", NUMBERS.incrementAndGet(), extension))
            .withFormat(FileFormat.fromString(extension))
            .withFileSizeInBytes(BYTES / 10)
            .withRecordCount(1);
    return spec.isPartitioned() ? file.withPartition(target.partition()) : file;
  }

  private static String path(Table table, String kind, long number, String extension) {
    return "%s/data/%s-%07d.%s".formatted(table.location(), kind, number, extension);
  }

  private static Metrics metrics(Schema schema, String region, long number, long records) {
    Map<Integer, Long> sizes = new HashMap<>();
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (Types.NestedField column : schema.columns()) {
      int id = column.fieldId();
      Type type = column.type();
      if (type.isPrimitiveType()) {
        sizes.put(id, 8 * records);
        values.put(id, records);
        nulls.put(id, 0L);
      }
      if (type.typeId() == Type.TypeID.LONG) {
        lower.put(id, Conversions.toByteBuffer(type, number * 1000));
        upper.put(id, Conversions.toByteBuffer(type, number * 1000 + records - 1));
      } else if (type.typeId() == Type.TypeID.STRING) {
        lower.put(id, Conversions.toByteBuffer(type, region));
        upper.put(id, Conversions.toByteBuffer(type, region));
      }
    }
    return new Metrics(records, sizes, values, nulls, null, lower, upper);
  }
}
