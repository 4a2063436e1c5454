package dev.bergwatch.connectors.scan.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.manifest.FileJson;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestLists;
import dev.bergwatch.connectors.tail.MetadataLog;
import dev.bergwatch.connectors.testing.IcebergsOwn;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilteredScanTest {
  private static final List<String> COMPARISONS = List.of("=", "<>", "<", "<=", ">", ">=");

  @TempDir Path folder;

  private record Kept(Set<String> data, Set<String> deletes) {
    Kept() {
      this(new TreeSet<>(), new TreeSet<>());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "orders, 2",
    "types, 6",
    "evolution, 21",
    "legacy_v1, 7",
    "mor_v2, 5",
    "dv_v3, 4",
    "py_events, 9",
    "fixed_partition, 3"
  })
  void keepsWhatIcebergsOwnScanPlans(String name, int version) throws IOException {
    TableHead newest = TableFolder.open(SampleTable.named(name).head().toString());
    TableHead head =
        new TableHead(
            newest.name(),
            newest.read(MetadataLog.of(newest).versions().get(version)),
            newest.storage());
    List<String> terms = termsFromBounds(head);
    Random random = new Random(name.hashCode());
    Set<Integer> sizes = new HashSet<>();
    for (int round = 0; round < 24; round++) {
      String first = terms.get(random.nextInt(terms.size()));
      String second = terms.get(random.nextInt(terms.size()));
      String where =
          List.of(first, "not " + first, first + " and " + second, first + " or " + second)
              .get(round % 4);

      Kept ours = new Kept();
      scan(head, where, ours);
      Kept planned = planned(head, where);

      assertThat(ours.data()).as(where).isEqualTo(planned.data());
      assertThat(ours.deletes()).as(where).containsAll(planned.deletes());
      sizes.add(ours.data().size());
    }
    assertThat(sizes).as("the filters tell the files apart").hasSizeGreaterThan(1);
  }

  @Test
  void aDeleteFileIsKeptOnlyWithADataFileThatItCanApplyTo() {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      List<DataFile> eu = table.append("eu", 2);
      DeleteFile older = TestFiles.equalityDeletes(table.table(), eu.get(0));
      DeleteFile onFirst = TestFiles.positionDeletes(table.table(), eu.get(0));
      table.addDeletes(
          List.of(older, onFirst, TestFiles.positionDeletes(table.table(), eu.get(1))));
      DataFile later = table.append("eu", 1).get(0);
      TableHead head = TableFolder.open(table.metadataFile());

      Kept first = new Kept();
      scan(head, "id = " + lowestId(eu.get(0)), first);
      Kept last = new Kept();
      ScanCounts counts = scan(head, "id = " + lowestId(later), last);

      assertThat(first.deletes()).containsExactlyInAnyOrder(older.location(), onFirst.location());
      assertThat(last).isEqualTo(new Kept(Set.of(later.location()), Set.of()));
      assertThat(counts.filesSkippedBy())
          .containsEntry(SkipReason.NO_DATA_FILE, 3L)
          .containsEntry(SkipReason.COLUMN_STATISTICS, 2L);
    }
  }

  @Test
  void aBoundThatCannotBeDecodedSkipsNothing() {
    try (Lake lake = Lake.hadoop(folder)) {
      TestTable table = lake.create("db.t");
      Map<Integer, ByteBuffer> cut = Map.of(1, ByteBuffer.wrap(new byte[] {1}));
      DataFile file =
          DataFiles.builder(table.table().spec())
              .copy(table.newFiles("eu", 1).get(0))
              .withMetrics(new org.apache.iceberg.Metrics(1L, null, null, null, null, cut, cut))
              .build();
      TestTable.commit(table.table().newAppend(), List.of(file));

      ScanCounts counts = scan(TableFolder.open(table.metadataFile()), "id = 99", new Kept());

      assertThat(counts.filesKept()).isOne();
      assertThat(counts.undecided()).isOne();
    }
  }

  private static long lowestId(DataFile file) {
    return org.apache.iceberg.types.Conversions.<Long>fromByteBuffer(
        Types.LongType.get(), file.lowerBounds().get(1));
  }

  private static ScanCounts scan(TableHead head, String where, Kept kept) {
    Schema schema = head.metadata().schema();
    return FilteredScan.matching(
        head,
        manifests(head),
        schema,
        FilterParser.parse(where, schema),
        (manifest, reader) ->
            entry -> (entry.holdsDeletes() ? kept.deletes() : kept.data()).add(entry.path()));
  }

  private static Kept planned(TableHead head, String where) throws IOException {
    Expression filter = FilterParser.parse(where, head.metadata().schema());
    Kept kept = new Kept();
    try (CloseableIterable<FileScanTask> tasks =
        IcebergsOwn.table(head).newScan().filter(filter).planFiles()) {
      for (FileScanTask task : tasks) {
        kept.data().add(task.file().location());
        kept.deletes().addAll(TestTable.paths(task.deletes()));
      }
    }
    return kept;
  }

  /** Conditions on the very values that the files are bounded by, where mistakes would show. */
  private static List<String> termsFromBounds(TableHead head) {
    Schema schema = head.metadata().schema();
    Set<String> terms = new TreeSet<>();
    FilteredScan.all(
        head,
        manifests(head),
        (manifest, reader) -> {
          FileJson json = reader.json(head.metadata(), 0, Masking.DEFAULT);
          return entry -> {
            for (FileInfo.Column column : json.info(entry).columns()) {
              if (schema.accessorForField(column.id()) != null
                  && schema.findType(column.id()).isPrimitiveType()) {
                String name = '"' + column.name() + '"';
                terms.add(name + " is null");
                Stream.of(column.lower(), column.upper())
                    .filter(bound -> bound != null && !bound.matches("NaN|-?Infinity"))
                    .map(bound -> "'" + bound.replace("'", "''") + "'")
                    .forEach(
                        value -> {
                          terms.add(name + " in (" + value + ")");
                          COMPARISONS.forEach(operator -> terms.add(name + operator + value));
                        });
              }
            }
          };
        });
    return List.copyOf(terms);
  }

  private static List<ListedManifest> manifests(TableHead head) {
    return new ManifestLists(head.storage()).of(head.metadata().currentSnapshot());
  }
}
