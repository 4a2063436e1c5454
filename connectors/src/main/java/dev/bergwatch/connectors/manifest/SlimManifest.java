package dev.bergwatch.connectors.manifest;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import dev.bergwatch.model.value.Columns;
import dev.bergwatch.model.value.ValueText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Writes a manifest again, in memory, with Iceberg's own writer. The copy has the live files alone,
 * and only the statistics that planners compare, so it is a fraction of the original.
 */
final class SlimManifest {
  /** The code that the spec gives this status. */
  private static final int EXISTING = 0;

  private final PlannerManifest manifest;
  private final Set<Integer> compared;
  private final ById<Columns.Column> columns;
  private final List<Type> partitionTypes = new ArrayList<>();
  private final int[] storedAt;
  private final Schema schema;
  private final GenericRecord row;
  private final GenericRecord file;
  private final GenericRecord partition;

  /** Adds the equality ids that it meets to {@code compared}. */
  SlimManifest(
      PlannerManifest manifest, ManifestEntry entry, Columns columns, Set<Integer> compared) {
    this.manifest = manifest;
    this.compared = compared;
    this.columns = new ById<>(columns::column);
    List<PartitionField> fields = manifest.spec() == null ? List.of() : manifest.spec().fields();
    this.storedAt = entry.positionsOf(fields.stream().map(PartitionField::fieldId).toList());
    List<Types.NestedField> partitionFields = new ArrayList<>();
    for (PartitionField field : fields) {
      int at = storedAt[partitionTypes.size()];
      Type stored = at < 0 ? Types.BinaryType.get() : entry.partitionFields.get(at).type();
      Type type =
          typeOf(
              field, Objects.requireNonNullElse(columns.column(field.sourceId()).type(), stored));
      partitionTypes.add(type);
      partitionFields.add(optional(field.fieldId(), "field_" + partitionFields.size(), type));
    }
    Types.StructType partitionType = Types.StructType.of(partitionFields);
    Types.StructType fileType =
        Types.StructType.of(
            DataFile.CONTENT,
            DataFile.FILE_PATH,
            DataFile.FILE_FORMAT,
            required(DataFile.PARTITION_ID, DataFile.PARTITION_NAME, partitionType),
            DataFile.RECORD_COUNT,
            DataFile.FILE_SIZE,
            DataFile.VALUE_COUNTS,
            DataFile.NULL_VALUE_COUNTS,
            DataFile.NAN_VALUE_COUNTS,
            DataFile.LOWER_BOUNDS,
            DataFile.UPPER_BOUNDS,
            DataFile.EQUALITY_IDS,
            DataFile.REFERENCED_DATA_FILE,
            DataFile.CONTENT_OFFSET,
            DataFile.CONTENT_SIZE);
    this.schema =
        new Schema(
            required(0, "status", Types.IntegerType.get()),
            optional(3, "sequence_number", Types.LongType.get()),
            optional(4, "file_sequence_number", Types.LongType.get()),
            required(2, "data_file", fileType));
    this.row = GenericRecord.create(schema);
    this.file = GenericRecord.create(fileType);
    this.partition = GenericRecord.create(partitionType);
  }

  InputFile write(ManifestReader reader) throws IOException {
    // Iceberg tells a manifest's format by its name.
    InMemoryOutputFile copy = new InMemoryOutputFile("manifest.avro");
    try (FileAppender<StructLike> out =
        InternalData.write(FileFormat.AVRO, copy)
            .schema(schema)
            .named("manifest_entry")
            .set(TableProperties.AVRO_COMPRESSION_LEVEL, "1")
            .build()) {
      while (reader.next()) {
        ManifestEntry entry = reader.entry();
        if (entry.live() && entry.holdsDeletes() == manifest.listed().holdsDeletes()) {
          out.add(row(entry));
        }
      }
    }
    return copy.toInputFile();
  }

  private StructLike row(ManifestEntry entry) {
    for (int i = 0; i < storedAt.length; i++) {
      partition.set(
          i, storedAt[i] < 0 ? null : partitionValue(partitionTypes.get(i), entry, storedAt[i]));
    }
    compared.addAll(entry.equalityIds);
    Metrics metrics = IcebergForms.metrics(entry, compared);
    metrics.lowerBounds().entrySet().removeIf(bound -> !decodes(bound.getKey(), bound.getValue()));
    metrics.upperBounds().entrySet().removeIf(bound -> !decodes(bound.getKey(), bound.getValue()));
    boolean vector =
        entry.holdsDeletes()
            && entry.format.present()
            && entry.format.text().equalsIgnoreCase("puffin");
    fill(
        file,
        (int) entry.content,
        entry.path(),
        // Iceberg refuses a format that it does not know, and planners tell only these two apart.
        vector ? "puffin" : "parquet",
        partition,
        entry.recordCount,
        entry.sizeBytes,
        metrics.valueCounts(),
        metrics.nullValueCounts(),
        metrics.nanValueCounts(),
        metrics.lowerBounds(),
        metrics.upperBounds(),
        entry.equalityIds.isEmpty() ? null : entry.equalityIds,
        entry.referencedDataFile.present() ? entry.referencedDataFile.text() : null,
        ManifestEntry.boxed(entry.contentOffset),
        ManifestEntry.boxed(entry.contentSizeBytes));
    // Some writers leave the number out of an entry that they carry over.
    long sequenceNumber =
        Objects.requireNonNullElse(entry.dataSequenceNumber(), manifest.minSequenceNumber());
    fill(row, EXISTING, sequenceNumber, entry.fileSequenceNumber(), file);
    return row;
  }

  private static @Nullable Object partitionValue(Type type, ManifestEntry entry, int at) {
    if (!entry.partition[at].present()) {
      return null;
    }
    ByteBuffer bytes = ByteBuffer.wrap(entry.partition[at].copy());
    if (type.typeId() != Type.TypeID.STRING) {
      return IcebergForms.value(type, bytes);
    }
    // The result of an unknown transform counts as text too, and may be stored as anything.
    String text = ValueText.of(entry.partitionFields.get(at).type()).bound(bytes);
    return text != null ? text : ValueText.hex(bytes);
  }

  private boolean decodes(int columnId, ByteBuffer bound) {
    Type type = columns.get(columnId).type();
    return type != null && IcebergForms.value(type, bound) != null;
  }

  /** Iceberg reads {@code bytes} where it expects {@code fixed}, and then checks no length. */
  private static Type typeOf(PartitionField field, Type source) {
    Type type = field.transform().getResultType(source);
    boolean plain =
        type.isPrimitiveType()
            && type.typeId() != Type.TypeID.FIXED
            && type.typeId() != Type.TypeID.UNKNOWN;
    return plain ? type : Types.BinaryType.get();
  }

  private static void fill(StructLike struct, @Nullable Object... values) {
    for (int i = 0; i < values.length; i++) {
      struct.set(i, values[i]);
    }
  }
}
