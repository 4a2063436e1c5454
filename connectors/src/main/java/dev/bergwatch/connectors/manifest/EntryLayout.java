package dev.bergwatch.connectors.manifest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** How to read the entries of manifests that have one Avro schema. Immutable once built. */
final class EntryLayout {
  static final ParsedOnce<EntryLayout> CACHE = new ParsedOnce<>(EntryLayout::new);

  private static final int MAX_EQUALITY_IDS = 100_000;

  /** The spec's field ids, for writers that leave them out. */
  private static final Map<String, Integer> IDS =
      Map.ofEntries(
          Map.entry("status", 0),
          Map.entry("snapshot_id", 1),
          Map.entry("data_file", 2),
          Map.entry("sequence_number", 3),
          Map.entry("data_sequence_number", 3),
          Map.entry("file_sequence_number", 4),
          Map.entry("file_path", 100),
          Map.entry("file_format", 101),
          Map.entry("partition", 102),
          Map.entry("record_count", 103),
          Map.entry("file_size_in_bytes", 104),
          Map.entry("column_sizes", 108),
          Map.entry("value_counts", 109),
          Map.entry("null_value_counts", 110),
          Map.entry("lower_bounds", 125),
          Map.entry("upper_bounds", 128),
          Map.entry("content", 134),
          Map.entry("equality_ids", 135),
          Map.entry("nan_value_counts", 137),
          Map.entry("sort_order_id", 140),
          Map.entry("first_row_id", 142),
          Map.entry("referenced_data_file", 143),
          Map.entry("content_offset", 144),
          Map.entry("content_size_in_bytes", 145));

  /**
   * A partition field as Avro has it.
   *
   * @param id -1 if the writer left it out
   * @param type the plainest that fits, for when the spec or the source column is not known
   */
  record StoredField(int id, String name, Type type) {}

  private final List<StoredField> partition = new ArrayList<>();
  private final Step<ManifestEntry> entry;
  private boolean fixedPartition;

  private EntryLayout(String avroSchema) {
    entry = Step.record(Step.parse(avroSchema), this::entryField);
  }

  List<StoredField> partition() {
    return partition;
  }

  /** Whether a partition field is one of those that Iceberg's Java encodes against the spec. */
  boolean hasFixedPartition() {
    return fixedPartition;
  }

  void read(Block in, ManifestEntry into) throws IOException {
    into.clear();
    entry.read(in, into);
    into.check();
  }

  private Step<ManifestEntry> entryField(Schema.Field field) {
    Schema type = field.schema();
    return switch (Step.id(field, IDS)) {
      case 0 -> Step.number(type, (to, value) -> to.statusCode = value);
      case 1 -> Step.number(type, (to, value) -> to.snapshotId = value);
      case 2 -> Step.record(type, this::fileField);
      case 3 -> Step.number(type, (to, value) -> to.dataSequenceNumber = value);
      case 4 -> Step.number(type, (to, value) -> to.fileSequenceNumber = value);
      default -> Step.skip(type);
    };
  }

  private Step<ManifestEntry> fileField(Schema.Field field) {
    Schema type = field.schema();
    return switch (Step.id(field, IDS)) {
      case 100 -> Step.bytes(type, to -> to.path);
      case 101 -> Step.bytes(type, to -> to.format);
      case 102 -> Step.record(type, this::partitionField);
      case 103 -> Step.number(type, (to, value) -> to.recordCount = value);
      case 104 -> Step.number(type, (to, value) -> to.sizeBytes = value);
      case 108 -> ColumnStatistics.step(type, ColumnStatistics.SIZE);
      case 109 -> ColumnStatistics.step(type, ColumnStatistics.VALUES);
      case 110 -> ColumnStatistics.step(type, ColumnStatistics.NULLS);
      case 125 -> ColumnStatistics.step(type, ColumnStatistics.LOWER);
      case 128 -> ColumnStatistics.step(type, ColumnStatistics.UPPER);
      case 134 -> Step.number(type, (to, value) -> to.content = value);
      case 135 -> Step.array(type, id -> Step.number(id, EntryLayout::addEqualityId));
      case 137 -> ColumnStatistics.step(type, ColumnStatistics.NANS);
      case 140 -> Step.number(type, (to, value) -> to.sortOrderId = value);
      case 142 -> Step.number(type, (to, value) -> to.firstRowId = value);
      case 143 -> Step.bytes(type, to -> to.referencedDataFile);
      case 144 -> Step.number(type, (to, value) -> to.contentOffset = value);
      case 145 -> Step.number(type, (to, value) -> to.contentSizeBytes = value);
      default -> Step.skip(type);
    };
  }

  private Step<ManifestEntry> partitionField(Schema.Field field) {
    int at = partition.size();
    partition.add(new StoredField(Step.id(field, Map.of()), field.name(), plain(field.schema())));
    return Step.optional(field.schema(), value -> partitionValue(value, at));
  }

  private Step<ManifestEntry> partitionValue(Schema value, int at) {
    return switch (value.getType()) {
      case BOOLEAN -> (in, to) -> in.readFixed(1, to.partition[at]);
      case INT -> (in, to) -> to.partition[at].setLittleEndian(in.readInt(), 4);
      case LONG -> (in, to) -> to.partition[at].setLittleEndian(in.readLong(), 8);
      case FLOAT -> (in, to) -> in.readFixed(Float.BYTES, to.partition[at]);
      case DOUBLE -> (in, to) -> in.readFixed(Double.BYTES, to.partition[at]);
      case STRING, BYTES -> (in, to) -> in.readBytes(to.partition[at]);
      case ENUM -> Step.bytes(value, to -> to.partition[at]);
      case FIXED -> {
        int size = value.getFixedSize();
        boolean plain = value.getProp("logicalType") == null;
        fixedPartition |= plain;
        yield (in, to) -> {
          if (plain && in.fixedHasLength && in.readInt() != size) {
            throw new IOException("a fixed value has another length than its type");
          }
          in.readFixed(size, to.partition[at]);
        };
      }
      default -> throw Step.unexpected(value, "a partition value");
    };
  }

  private static void addEqualityId(ManifestEntry to, long id) {
    if (to.equalityIds.size() == MAX_EQUALITY_IDS) {
      throw new OverLimitException("an entry", "100,000 equality ids");
    }
    to.equalityIds.add((int) id);
  }

  private static Type plain(Schema schema) {
    return switch (schema.getType()) {
      case UNION ->
          schema.getTypes().stream()
              .filter(branch -> branch.getType() != Schema.Type.NULL)
              .findFirst()
              .map(EntryLayout::plain)
              .orElse(Types.BinaryType.get());
      case BOOLEAN -> Types.BooleanType.get();
      case INT, LONG -> Types.LongType.get();
      case FLOAT, DOUBLE -> Types.FloatType.get();
      case STRING, ENUM -> Types.StringType.get();
      default -> Types.BinaryType.get();
    };
  }
}
