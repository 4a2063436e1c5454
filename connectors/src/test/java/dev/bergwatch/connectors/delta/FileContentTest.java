package dev.bergwatch.connectors.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.manifest.AvroRewrite;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.ManifestInfo;
import dev.bergwatch.model.event.PartitionPublished;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.ValueText;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Totals, masking and odd values in the events of a delta. */
class FileContentTest {
  private TestTable orders;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    orders = Lake.hadoop(folder).create("db.orders");
  }

  @Test
  void totalsKeepDataAndDeletesAndBothDirectionsApart() {
    List<DataFile> old = orders.append("eu", 2);
    DeleteFile oldDeletes = TestFiles.equalityDeletes(orders.table(), old.get(0));
    orders.addDeletes(List.of(oldDeletes));
    DataFile us = TestFiles.data(orders.table(), "us", 7, 70);
    orders
        .table()
        .newRowDelta()
        .removeRows(old.get(0))
        .removeRows(old.get(1))
        .removeDeletes(oldDeletes)
        .addRows(us)
        .addDeletes(TestFiles.equalityDeletes(orders.table(), us))
        .commit();

    String id = Long.toString(orders.snapshotId());
    assertThat(Derived.head(orders).totals())
        .containsExactly(
            new PartitionPublished(
                id, "overwrite", 0, Map.of("region", "us"), 1, 7, 70, 0, 0, 0, 1, 1, 100, 0, 0, 0),
            new PartitionPublished(
                id,
                "overwrite",
                0,
                Map.of("region", "eu"),
                0,
                0,
                0,
                2,
                20,
                2000,
                0,
                0,
                0,
                1,
                1,
                100));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, PartitionTotals.MAX_PARTITIONS + 1})
  void totalsAreTheSameWhetherGatheredOrReadAgain(int partitions) {
    TestTable.commit(
        orders.table().newFastAppend(),
        IntStream.range(0, partitions + 2)
            .mapToObj(i -> TestFiles.data(orders.table(), "r" + i % partitions, 1, 1))
            .toList());
    List<PartitionPublished> readAgain = new ArrayList<>();

    Derived.delta(orders, Masking.DEFAULT).totals(readAgain::add);

    assertThat(Derived.head(orders).totals()).isEqualTo(readAgain);
    assertThat(readAgain.stream().mapToLong(PartitionPublished::dataFilesAdded).sum())
        .isEqualTo(partitions + 2);
    assertThat(readAgain)
        .hasSize(partitions > PartitionTotals.MAX_PARTITIONS ? partitions + 2 : partitions);
  }

  @Test
  void aHiddenColumnLeaksThroughNoBoundPartitionRangeOrTotal() {
    orders.append("canary", 1);
    Masking masking = new Masking(true, List.of(), null, List.of(new Glob("region")), false, false);

    Derived delta = Derived.head(orders, masking);

    assertThat(Derived.head(orders).lines()).allMatch(line -> line.contains("canary"));
    assertThat(delta.lines() + " " + delta.totals()).doesNotContain("canary");
    assertThat(delta.added().get(0).partition()).isEqualTo(Map.of("region", Masking.MASK));
    assertThat(delta.added().get(0).columns().get(0).lower()).isNotNull();
  }

  @Test
  void hiddenPartitionsLeaveBoundsAlone() {
    orders.append("eu", 1);

    Derived delta =
        Derived.head(orders, new Masking(true, List.of(), null, List.of(), true, false));

    assertThat(delta.totals().get(0).partition()).isEqualTo(Map.of("region", Masking.MASK));
    assertThat(
            delta
                .data(EventType.MANIFEST_ADDED, ManifestInfo.class)
                .get(0)
                .partitions()
                .get(0)
                .lower())
        .isEqualTo(Masking.MASK);
    assertThat(delta.added().get(0).columns().get(1).lower()).isEqualTo("eu");
  }

  @Test
  void hiddenPathsAndKeysLeakThroughNoPositionDelete() {
    DataFile target = orders.append(1).get(0);
    Map<Integer, ByteBuffer> bounds =
        Map.of(MetadataColumns.DELETE_FILE_PATH.fieldId(), bytes(target.location()));
    orders.addDeletes(
        List.of(
            FileMetadata.deleteFileBuilder(orders.table().spec())
                .copy(TestFiles.positionDeletes(orders.table(), target))
                .withReferencedDataFile(target.location())
                .withEncryptionKeyMetadata(bytes("canary"))
                .withMetrics(new Metrics(1L, null, null, null, null, bounds, bounds))
                .build()));
    Masking masking = new Masking(true, List.of(), null, List.of(), false, true);

    Derived shown = Derived.head(orders);
    Derived hidden = Derived.head(orders, masking);

    assertThat(shown.added().get(0).columns())
        .extracting("name", "lower")
        .containsExactly(tuple("file_path", target.location()));
    assertThat(shown.lines().toString())
        .doesNotContain("canary", ValueText.hex(bytes("canary")), "key_metadata");
    assertThat(hidden.lines().toString()).doesNotContain("/data/");
    assertThat(hidden.added().get(0).referencedDataFile())
        .isEqualTo(masking.path(target.location()));
  }

  @Test
  void aBoundCutInsideACharacterGoesOutRawAndCostsNothingElse() {
    ByteBuffer cut = ByteBuffer.wrap(new byte[] {'a', (byte) 0xe2});
    Metrics metrics =
        new Metrics(
            1L, null, null, null, null, Map.of(2, cut, 99, bytes("x")), Map.of(2, bytes("b")));
    DataFile file =
        DataFiles.builder(orders.table().spec())
            .copy(orders.newFiles("eu", 1).get(0))
            .withMetrics(metrics)
            .build();
    TestTable.commit(orders.table().newAppend(), List.of(file));

    assertThat(Derived.head(orders).added().get(0).columns())
        .extracting("id", "name", "lower", "lowerHex", "upper")
        .containsExactly(tuple(2, "region", null, "61e2", "b"), tuple(99, null, null, "78", null));
  }

  @Test
  void fixedPartitionsAreReadInJavasEncodingAndInAvros(@TempDir Path folder) {
    Schema schema = new Schema(Types.NestedField.optional(1, "code", Types.FixedType.ofLength(2)));
    PartitionSpec spec = PartitionSpec.builderFor(schema).identity("code").build();
    TestTable codes = Lake.hadoop(folder).create("db.codes", schema, spec, Map.of());
    PartitionData partition = new PartitionData(spec.partitionType());
    // Its first byte is what a length of 2 looks like.
    partition.set(0, ByteBuffer.wrap(new byte[] {4, 1}));
    DataFile withNull = codes.newFiles("", 1).get(0);
    TestTable.commit(
        codes.table().newFastAppend(),
        List.of(DataFiles.builder(spec).copy(withNull).withPartition(partition).build()));
    assertThat(Derived.head(codes).added().get(0).partition()).isEqualTo(Map.of("code", "0401"));

    codes.append(1);
    new AvroRewrite(codes.table().currentSnapshot().allManifests(Derived.LOCAL.io()).get(0).path())
        .each(FileContentTest::setCode)
        .write();
    assertThat(Derived.head(codes).added().get(0).partition()).isEqualTo(Map.of("code", "0402"));
  }

  private static void setCode(GenericRecord entry) {
    GenericRecord partition =
        (GenericRecord) ((GenericRecord) entry.get("data_file")).get("partition");
    var fixed = partition.getSchema().getField("code").schema().getTypes().get(1);
    partition.put("code", new GenericData.Fixed(fixed, new byte[] {4, 2}));
  }

  private static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
  }
}
