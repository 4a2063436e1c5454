package dev.bergwatch.connectors.manifest;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.GenericManifestFile;
import org.apache.iceberg.GenericPartitionFieldSummary;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Manifests and entries as Iceberg's evaluators take them, with only the parts that those look at.
 * Nothing here is masked.
 */
public final class IcebergForms {
  private static final org.apache.avro.Schema RANGES_ONLY =
      AvroSchemaUtil.convert(new Schema(ManifestFile.PARTITION_SUMMARIES), "manifest_file");

  private static final int UUID_CHARACTERS = 36;

  private IcebergForms() {}

  public static ManifestFile ranges(ListedManifest manifest) {
    GenericManifestFile file = new GenericManifestFile(RANGES_ONLY);
    file.set(0, manifest.ranges().stream().map(IcebergForms::range).toList());
    return file;
  }

  static ManifestFile.PartitionFieldSummary range(ListedManifest.Range range) {
    // Whether there is a NaN is not read from the list, so there may be one.
    return new GenericPartitionFieldSummary(
        range.containsNull(), true, range.lower(), range.upper());
  }

  /** Throws if the stored values do not fit the type. */
  public static StructLike partition(ManifestEntry entry, Types.StructType type) {
    List<Types.NestedField> fields = type.fields();
    if (fields.size() != entry.partition.length) {
      throw new IllegalArgumentException("The manifest's partition fields are not its spec's");
    }
    int[] positions = entry.positionsOf(fields.stream().map(Types.NestedField::fieldId).toList());
    PartitionData partition = new PartitionData(type);
    for (int i = 0; i < fields.size(); i++) {
      ByteSlice stored = entry.partition[positions[i]];
      if (stored.present()) {
        partition.set(i, decode(fields.get(i).type(), ByteBuffer.wrap(stored.copy())));
      }
    }
    return partition;
  }

  /** A bound or a partition value; null if there is none, or it does not fit the type. */
  static @Nullable Object value(Type type, @Nullable ByteBuffer stored) {
    try {
      return stored == null ? null : decode(type, stored);
    } catch (RuntimeException unfit) {
      return null;
    }
  }

  private static @Nullable Object decode(Type type, ByteBuffer stored) {
    if (type.typeId() == Type.TypeID.UUID && stored.remaining() == UUID_CHARACTERS) {
      // Avro's own uuid type is a string.
      return UUID.fromString(StandardCharsets.UTF_8.decode(stored.duplicate()).toString());
    }
    Object value = Conversions.fromByteBuffer(type, stored);
    if (value instanceof BigDecimal number
        && number.precision() > ((Types.DecimalType) type).precision()) {
      throw new IllegalArgumentException("A value has more digits than its type");
    }
    return value instanceof CharSequence text ? text.toString() : value;
  }

  /** Equal for two entries of one spec that are in the same partition. */
  public static List<Optional<ByteBuffer>> partitionKey(ManifestEntry entry) {
    return Stream.of(entry.partition)
        .map(
            stored ->
                Optional.of(stored)
                    .filter(ByteSlice::present)
                    .map(value -> ByteBuffer.wrap(value.copy())))
        .toList();
  }

  /** The entry's record count and its statistics of the given columns. */
  public static DataFile statistics(ManifestEntry entry, Set<Integer> columnIds) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(entry.path())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(entry.sizeBytes)
        .withMetrics(metrics(entry, columnIds))
        .build();
  }

  static Metrics metrics(ManifestEntry entry, Set<Integer> columnIds) {
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, Long> nans = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (ColumnStatistics.Column column : entry.statistics.present()) {
      if (columnIds.contains(column.id)) {
        putCount(column, ColumnStatistics.VALUES, values);
        putCount(column, ColumnStatistics.NULLS, nulls);
        putCount(column, ColumnStatistics.NANS, nans);
        if (column.has(ColumnStatistics.LOWER)) {
          lower.put(column.id, ByteBuffer.wrap(column.lower.copy()));
        }
        if (column.has(ColumnStatistics.UPPER)) {
          upper.put(column.id, ByteBuffer.wrap(column.upper.copy()));
        }
      }
    }
    return new Metrics(entry.recordCount, null, values, nulls, nans, lower, upper);
  }

  public static boolean deletesByEquality(ManifestEntry entry) {
    return !entry.equalityIds.isEmpty();
  }

  /** The one data file that a position delete file is about, if the entry tells. */
  public static @Nullable String deleteTarget(ManifestEntry entry) {
    if (entry.referencedDataFile.present()) {
      return entry.referencedDataFile.text();
    }
    for (ColumnStatistics.Column column : entry.statistics.present()) {
      if (column.id == MetadataColumns.DELETE_FILE_PATH.fieldId()
          && column.has(ColumnStatistics.LOWER)
          && column.has(ColumnStatistics.UPPER)
          && column.upper.holds(column.lower.copy())) {
        return column.lower.text();
      }
    }
    return null;
  }

  private static void putCount(ColumnStatistics.Column column, int kind, Map<Integer, Long> into) {
    if (column.has(kind)) {
      into.put(column.id, column.counts[kind]);
    }
  }
}
