package dev.bergwatch.connectors.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.ManifestInfo;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Our reader against Iceberg's, on random tables whose files are encoded anew in random ways. */
class ManifestOracleTest {
  private static final List<String> CODECS =
      List.of("null", "deflate", "snappy", "zstandard", "bzip2");
  private static final List<String> OPTIONAL_FIELDS =
      List.of(
          "column_sizes",
          "value_counts",
          "null_value_counts",
          "nan_value_counts",
          "lower_bounds",
          "upper_bounds",
          "key_metadata",
          "split_offsets",
          "sort_order_id",
          "partitions",
          "contains_nan",
          "file_sequence_number");
  private static final String UNKNOWN_FIELD =
      """
      {"name": "vendor_notes", "field-id": 9000, "default": [1.5, 2.5],
       "type": {"type": "array", "items": "double", "element-id": 9001}}""";

  private final Storage storage = Storage.over(() -> null);

  static IntStream seeds() {
    return IntStream.range(0, 30);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void readsWhatIcebergReads(int seed, @TempDir Path folder) throws IOException {
    Random random = new Random(seed * 7919L);
    TableMetadata written;
    try (Lake lake = Lake.hadoop(folder)) {
      written = RandomTable.create(lake, "db.t", random).metadata();
    }
    List<String> files = new ArrayList<>();
    written.currentSnapshot().allManifests(storage.io()).forEach(each -> files.add(each.path()));
    files.add(written.currentSnapshot().manifestListLocation());
    files.forEach(file -> scramble(file, random));

    TableMetadata version = TableMetadataParser.fromJson(TableMetadataParser.toJson(written));
    List<ManifestFile> theirs = version.currentSnapshot().allManifests(storage.io());
    List<List<ContentFile<?>>> theirFiles = new ArrayList<>();
    for (ManifestFile manifest : theirs) {
      theirFiles.add(liveFiles(manifest, version));
    }
    if (seed % 3 == 0) {
      // Iceberg cannot read these, so it was asked first.
      files.forEach(ManifestOracleTest::stripIds);
    }

    List<ListedManifest> ours = new ManifestLists(storage).of(version.currentSnapshot());
    assertThat(ours).hasSameSizeAs(theirs).isNotEmpty();
    for (int i = 0; i < ours.size(); i++) {
      compare(ours.get(i), theirs.get(i), version);
      Iterator<ContentFile<?>> expected = theirFiles.get(i).iterator();
      try (ManifestReader reader = ManifestReader.open(storage, ours.get(i))) {
        FileJson json = reader.json(version, 1, Masking.DEFAULT);
        while (reader.next()) {
          if (reader.entry().live()) {
            compare(json.info(reader.entry()), expected.next(), version);
          }
        }
      }
      assertThat(expected).isExhausted();
    }
  }

  private static void scramble(String file, Random random) {
    new AvroRewrite(file)
        .without(
            OPTIONAL_FIELDS.stream().filter(name -> random.nextInt(6) == 0).toArray(String[]::new))
        .fields(
            fields -> {
              if (!fields.isEmpty() && fields.get(0).get("field-id").asInt() >= 1000) {
                return; // Without ids, partition fields are known by their position.
              }
              if (fields.size() > 4 && random.nextBoolean()) {
                fields.add(EventJson.tree(UNKNOWN_FIELD));
              }
              if (fields.size() > 2) {
                Collections.shuffle(fields, random);
              }
              for (JsonNode field : fields) {
                if (field.get("type") instanceof ArrayNode union && random.nextBoolean()) {
                  union.add(union.remove(0));
                  ((ObjectNode) field).remove("default");
                }
              }
            })
        .encoding(CODECS.get(random.nextInt(CODECS.size())), 32 << random.nextInt(10))
        .write();
  }

  private static void stripIds(String file) {
    new AvroRewrite(file)
        .fields(
            fields -> {
              fields.forEach(field -> ((ObjectNode) field).remove("field-id"));
              if (!fields.isEmpty() && fields.get(0).get("name").asText().equals("key")) {
                Collections.reverse(fields);
              }
            })
        .write();
  }

  private List<ContentFile<?>> liveFiles(ManifestFile manifest, TableMetadata version)
      throws IOException {
    List<ContentFile<?>> files = new ArrayList<>();
    try (var reader =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, storage.io(), version.specsById())
            : ManifestFiles.readDeleteManifest(manifest, storage.io(), version.specsById())) {
      reader.forEach(files::add);
    }
    return files;
  }

  private static void compare(ListedManifest ours, ManifestFile theirs, TableMetadata version) {
    List<ListedManifest.Range> ranges =
        Stream.ofNullable(theirs.partitions())
            .flatMap(List::stream)
            .map(
                each ->
                    new ListedManifest.Range(
                        each.containsNull(), each.lowerBound(), each.upperBound()))
            .toList();
    assertThat(ours)
        .isEqualTo(
            new ListedManifest(
                theirs.path(),
                theirs.length(),
                theirs.partitionSpecId(),
                theirs.content() == ManifestContent.DELETES,
                theirs.sequenceNumber(),
                theirs.minSequenceNumber(),
                theirs.snapshotId(),
                theirs.addedFilesCount(),
                theirs.existingFilesCount(),
                theirs.deletedFilesCount(),
                theirs.addedRowsCount(),
                theirs.existingRowsCount(),
                theirs.deletedRowsCount(),
                theirs.firstRowId(),
                ranges));
    ManifestInfo info = new ManifestInfos(version, 1, Masking.DEFAULT).describe(ours);
    for (int i = 0; i < ranges.size(); i++) {
      Type type = version.spec().partitionType().fields().get(i).type();
      Object upper = Conversions.fromByteBuffer(type, ranges.get(i).upper());
      checkPartition(info.partitions().get(i).upper(), version.spec().fields().get(i), type, upper);
    }
  }

  private static void compare(FileInfo ours, ContentFile<?> theirs, TableMetadata version) {
    DeleteFile deletes = theirs instanceof DeleteFile file ? file : null;
    assertThat(ours)
        .isEqualTo(
            new FileInfo(
                "1",
                theirs.location(),
                theirs.content().name().toLowerCase(Locale.ROOT),
                theirs.format().name().toLowerCase(Locale.ROOT),
                theirs.specId(),
                ours.partition(),
                theirs.recordCount(),
                theirs.fileSizeInBytes(),
                theirs.dataSequenceNumber(),
                theirs.fileSequenceNumber(),
                ours.columns(),
                theirs.equalityFieldIds(),
                deletes == null ? null : deletes.referencedDataFile(),
                deletes == null ? null : deletes.contentOffset(),
                deletes == null ? null : deletes.contentSizeInBytes(),
                theirs.sortOrderId(),
                theirs.firstRowId()));
    List<PartitionField> fields = version.spec().fields();
    assertThat(ours.partition().keySet())
        .containsExactlyElementsOf(fields.stream().map(PartitionField::name).toList());
    for (int i = 0; i < fields.size(); i++) {
      checkPartition(
          ours.partition().get(fields.get(i).name()),
          fields.get(i),
          version.spec().partitionType().fields().get(i).type(),
          theirs.partition().get(i, Object.class));
    }
    assertThat(ours.columns()).extracting(FileInfo.Column::id).isSorted().doesNotHaveDuplicates();
    checkCounts(ours, FileInfo.Column::sizeBytes, theirs.columnSizes());
    checkCounts(ours, FileInfo.Column::values, theirs.valueCounts());
    checkCounts(ours, FileInfo.Column::nulls, theirs.nullValueCounts());
    checkCounts(ours, FileInfo.Column::nans, theirs.nanValueCounts());
    checkBounds(ours, FileInfo.Column::lower, theirs.lowerBounds(), version.schema());
    checkBounds(ours, FileInfo.Column::upper, theirs.upperBounds(), version.schema());
  }

  private static void checkCounts(
      FileInfo ours, Function<FileInfo.Column, Long> count, Map<Integer, Long> theirs) {
    assertThat(byId(ours, count)).isEqualTo(theirs == null ? Map.of() : new HashMap<>(theirs));
  }

  private static void checkBounds(
      FileInfo ours,
      Function<FileInfo.Column, String> bound,
      Map<Integer, ByteBuffer> theirs,
      Schema schema) {
    Map<Integer, ByteBuffer> encoded = new HashMap<>();
    byId(ours, bound).forEach((id, text) -> encoded.put(id, encode(schema.findType(id), text)));
    assertThat(encoded).isEqualTo(theirs == null ? Map.of() : new HashMap<>(theirs));
  }

  @SuppressWarnings("unchecked")
  private static void checkPartition(String ours, PartitionField field, Type type, Object theirs) {
    if (theirs == null) {
      assertThat(ours).isNull();
    } else if (field.transform().toString().matches("year|month|day|hour")) {
      assertThat(ours)
          .isEqualTo(((Transform<?, Object>) field.transform()).toHumanString(type, theirs));
    } else {
      assertThat(encode(type, ours)).isEqualTo(Conversions.toByteBuffer(type, theirs));
    }
  }

  /** Our text, taken back to bytes by Iceberg's parser of the spec's JSON form. */
  private static ByteBuffer encode(Type type, String text) {
    Object value =
        switch (type.typeId()) {
          case FLOAT -> Float.parseFloat(text);
          case BOOLEAN, INTEGER, LONG, DOUBLE -> SingleValueParser.fromJson(type, text);
          default -> SingleValueParser.fromJson(type, new TextNode(text));
        };
    return Conversions.toByteBuffer(type, value);
  }

  private static <T> Map<Integer, T> byId(FileInfo file, Function<FileInfo.Column, T> statistic) {
    return file.columns().stream()
        .filter(column -> statistic.apply(column) != null)
        .collect(Collectors.toMap(FileInfo.Column::id, statistic));
  }
}
