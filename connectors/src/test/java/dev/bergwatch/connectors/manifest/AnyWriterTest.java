package dev.bergwatch.connectors.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.scan.FileRewrites;
import dev.bergwatch.connectors.scan.PartitionFilter;
import dev.bergwatch.connectors.scan.PartitionFilters;
import dev.bergwatch.connectors.scan.Profiler;
import dev.bergwatch.connectors.scan.RewritePlan;
import dev.bergwatch.connectors.scan.RewriteRules;
import dev.bergwatch.connectors.scan.SnapshotExpiry;
import dev.bergwatch.connectors.scan.TableProfile;
import dev.bergwatch.connectors.scan.Work;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.testing.IcebergsOwn;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The reader and the planners take the same tables, however they were written. */
class AnyWriterTest {
  private static final RewriteRules RULES = new RewriteRules(null, 2, 50, 0.3);

  @TempDir static Path folder;
  private static Lake lake;

  @BeforeAll
  static void open() {
    lake = Lake.jdbc(folder);
  }

  @AfterAll
  static void close() {
    lake.close();
  }

  static Stream<Named<Consumer<AvroRewrite>>> avroForms() {
    return Stream.of(
        Named.of("xz", file -> file.encoding("xz", 1000)),
        Named.of(
            "nullable fields and items",
            file -> file.fields(all -> all.forEach(AnyWriterTest::makeNullable))),
        Named.of(
            "no field ids",
            file ->
                file.fields(all -> all.forEach(field -> ((ObjectNode) field).remove("field-id")))),
        Named.of("fields in another order", file -> file.fields(Collections::reverse)),
        Named.of("one more field in every record", file -> file.fields(AnyWriterTest::addField)),
        Named.of(
            "statistics as Avro maps",
            file -> file.fields(all -> all.forEach(AnyWriterTest::makeMap))),
        Named.of(
            "the format as an enum",
            file -> file.fields(all -> all.forEach(AnyWriterTest::makeEnum))));
  }

  @ParameterizedTest
  @MethodSource("avroForms")
  void anyAvroFormGivesTheSameFilesAndPlans(Consumer<AvroRewrite> form) {
    TestTable table = table();
    List<FileInfo> files = files(head(table));
    List<Object> verdict = verdict(head(table));

    List<String> avro =
        new ArrayList<>(List.of(table.table().currentSnapshot().manifestListLocation()));
    manifests(table).forEach(manifest -> avro.add(manifest.path()));
    for (String path : avro) {
      AvroRewrite file = new AvroRewrite(path);
      form.accept(file);
      file.write();
    }

    assertThat(files).hasSize(8).anySatisfy(file -> assertThat(file.columns()).isNotEmpty());
    assertThat(files(head(table))).isEqualTo(files);
    assertThat(verdict(head(table))).isEqualTo(verdict);
  }

  static Stream<Named<Consumer<ObjectNode>>> metadataForms() {
    return Stream.of(
        Named.of(
            "an unknown transform",
            root -> root.withObject("/partition-specs/0/fields/0").put("transform", "zorder")),
        Named.of(
            "a dropped partition source", root -> root.withArray("/schemas/0/fields").remove(1)),
        Named.of(
            "a partition field with a column's name",
            root -> root.withObject("/partition-specs/0/fields/0").put("name", "amount")),
        Named.of(
            "a dropped sort column",
            root -> root.withArray("/sort-orders/0/fields").addObject().put("source-id", 9)),
        Named.of(
            "an optional identifier",
            root -> root.withObject("/schemas/0").putArray("identifier-field-ids").add(2)),
        Named.of("no UUID", root -> root.remove("table-uuid")),
        Named.of(
            "a clock far ahead",
            root -> {
              root.put("last-updated-ms", Long.MAX_VALUE / 2);
              root.withObject("/snapshot-log/2").put("timestamp-ms", Long.MAX_VALUE / 2);
            }),
        Named.of(
            "a size in words",
            root -> root.withObject("/properties").put("write.target-file-size-bytes", "1 GB")));
  }

  @ParameterizedTest
  @MethodSource("metadataForms")
  void plannersTakeWhateverMetadataEventsDo(Consumer<ObjectNode> form) {
    TestTable table = table();
    List<Object> verdict = verdict(head(table));
    MetadataEdits.edit(table.metadataFile(), form);

    assertThat(verdict).containsExactly(6L, 60L, 2L, 6L, 0L, 2L);
    assertThat(verdict(head(table))).isEqualTo(verdict);
  }

  @Test
  void plannersFindFilesWhoseSpecIsLostOrWhoseCountsAreNotFilledIn() {
    TestTable table = table();
    new AvroRewrite(table.table().currentSnapshot().manifestListLocation())
        .each(listed -> listed.put("partition_spec_id", 7))
        .each(listed -> listed.put("added_files_count", 0))
        .write();
    assertThat(profile(head(table)).data().files()).isEqualTo(6);
  }

  @Test
  void aBoundThatCannotBeDecodedRulesNothingOut() {
    TestTable table = table();
    new AvroRewrite(table.table().currentSnapshot().manifestListLocation())
        .each(
            listed ->
                ((GenericRecord) ((List<?>) listed.get("partitions")).get(0))
                    .put("upper_bound", ByteBuffer.wrap(new byte[] {(byte) 0xE2})))
        .write();
    TableHead head = head(table);
    PartitionFilters slicer = new PartitionFilters(head.metadata(), Masking.DEFAULT);
    PartitionFilter eu = slicer.named(0, Map.of("region", "eu")).orElseThrow();
    assertThat(
            inputs(
                new FileRewrites(head.table(), RULES, slicer).plan(List.of(eu), true, true).data()))
        .isEqualTo(3);
  }

  @ParameterizedTest
  @MethodSource("dev.bergwatch.connectors.testing.SampleTable#all")
  void plannersSeeWhatTheyWouldThroughIcebergsOwnReader(SampleTable sample) throws IOException {
    TableHead head = TableFolder.open(sample.folder().toString());
    assertThat(tasks(head.table()))
        .containsExactlyInAnyOrderElementsOf(tasks(IcebergsOwn.table(head)));
  }

  @Test
  void plannersHoldTheLimitOnABlockAndNameTheFile() throws IOException {
    TestTable table = table();
    String path = manifests(table).get(0).path();
    var schema = SchemaBuilder.record("entry").fields().requiredBytes("padding").endRecord();
    try (var out = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      out.setCodec(CodecFactory.zstandardCodec(1)).create(schema, TestTable.local(path).toFile());
      out.appendEncoded(ByteBuffer.allocate(AvroFile.MAX_BLOCK_BYTES + 1));
    }
    assertThatThrownBy(() -> profile(head(table)))
        .isInstanceOf(LostFileException.class)
        .hasMessage(path + " cannot be read: an Avro block is over the limit of 128 MB");
  }

  /** Three files in each of two partitions, and two position delete files. */
  private static TestTable table() {
    TestTable table =
        lake.create(
            "db.t" + UUID.randomUUID().toString().replace("-", ""),
            Map.of("history.expire.max-snapshot-age-ms", "-60000"));
    List<DataFile> eu = table.append("eu", 3);
    table.append("us", 3);
    table.addDeletes(
        eu.stream().limit(2).map(file -> TestFiles.positionDeletes(table.table(), file)).toList());
    return table;
  }

  private static List<ManifestFile> manifests(TestTable table) {
    return table.table().currentSnapshot().allManifests(table.table().io());
  }

  private static TableHead head(TestTable table) {
    return TableFolder.open(table.metadataFile());
  }

  private static TableProfile profile(TableHead head) {
    return Profiler.profile(head, RULES, Masking.DEFAULT);
  }

  /** Files, records and partitions; then the data files, delete files and snapshots to work on. */
  private static List<Object> verdict(TableHead head) {
    TableProfile.Data data = profile(head).data();
    FileRewrites.Plans plans =
        new FileRewrites(
                head.table(), RULES, new PartitionFilters(head.metadata(), Masking.DEFAULT))
            .plan(List.of(PartitionFilter.WHOLE_TABLE), true, true);
    return List.of(
        data.files(),
        data.records(),
        (long) data.partitions(),
        inputs(plans.data()),
        inputs(plans.deletes()),
        SnapshotExpiry.plan(head.table()).inputs());
  }

  private static long inputs(RewritePlan plan) {
    return plan.statements().values().stream().mapToLong(Work::inputs).sum();
  }

  private static List<FileInfo> files(TableHead head) {
    List<FileInfo> files = new ArrayList<>();
    for (ListedManifest manifest :
        new ManifestLists(head.storage()).of(head.metadata().currentSnapshot())) {
      try (ManifestReader reader = ManifestReader.open(head.storage(), manifest)) {
        FileJson json = reader.json(head.metadata(), 1, Masking.DEFAULT);
        while (reader.next()) {
          files.add(json.info(reader.entry()));
        }
      }
    }
    return files;
  }

  private static List<List<?>> tasks(Table table) throws IOException {
    List<List<?>> described = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        DataFile file = task.file();
        described.add(
            Arrays.asList(
                file.location(),
                IntStream.range(0, file.partition().size())
                    .mapToObj(i -> file.partition().get(i, Object.class))
                    .toList(),
                file.recordCount(),
                task.length(),
                file.dataSequenceNumber(),
                file.fileSequenceNumber(),
                task.deletes().stream()
                    .map(delete -> delete.location() + delete.contentOffset())
                    .sorted()
                    .toList()));
      }
    }
    return described;
  }

  private static void makeNullable(JsonNode field) {
    JsonNode type = field.get("type");
    JsonNode value = type.isArray() ? type.get(1) : type;
    if (value instanceof ObjectNode array && array.has("items")) {
      array.set("items", nullable(array.get("items")));
    }
    ((ObjectNode) field).set("type", nullable(value));
  }

  private static ArrayNode nullable(JsonNode type) {
    return EventJson.mapper().createArrayNode().add(type).add("null");
  }

  private static void addField(List<JsonNode> fields) {
    // Not to the partition, where it would be a value.
    if (fields.size() > 1) {
      fields.add(
          0, EventJson.tree("{\"name\": \"extra\", \"type\": \"string\", \"default\": \"x\"}"));
    }
  }

  private static void makeMap(JsonNode field) {
    if (field.at("/type/1/logicalType").asText().equals("map")) {
      JsonNode values = field.at("/type/1/items/fields/1/type");
      ((ObjectNode) field.at("/type/1")).removeAll().put("type", "map").set("values", values);
    }
  }

  private static void makeEnum(JsonNode field) {
    if (field.get("name").asText().equals("file_format")) {
      ((ObjectNode) field)
          .putObject("type")
          .put("type", "enum")
          .put("name", "format")
          .putArray("symbols")
          .add("ORC")
          .add("PARQUET");
    }
  }
}
