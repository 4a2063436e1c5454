package dev.bergwatch.connectors.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceRequest.Reason;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileRewritesTest {
  private static final RewriteRules RULES = new RewriteRules(null, 5, 50, 0.3);
  private static final List<PartitionFilter> ALL = List.of(PartitionFilter.WHOLE_TABLE);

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

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void agreesWithIcebergsPlannerHoweverFewFilesFitInMemory(int seed) {
    Random random = new Random(seed);
    TestTable table =
        lake.create(
            "db.random" + seed, Map.of(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "1000"));
    List<DataFile> files =
        Stream.generate(
                () ->
                    TestFiles.data(
                        table.table(),
                        "r" + random.nextInt(25),
                        3 + random.nextInt(3),
                        1 + random.nextInt(random.nextInt(12) == 0 ? 2500 : 900)))
            .limit(90)
            .toList();
    TestTable.commit(table.table().newAppend(), files);
    table.addDeletes(
        files.subList(0, 8).stream()
            .map(file -> TestFiles.positionDeletes(table.table(), file))
            .toList());
    if (seed % 2 == 0) {
      table.table().updateSpec().addField("amount").commit();
      TestTable.commit(
          table.table().newAppend(), times(6, () -> TestFiles.data(table.table(), "new", 5, 100)));
    }
    BinPackRewriteFilePlanner planner = new BinPackRewriteFilePlanner(table.table());
    planner.init(RULES.dataOptions());
    List<RewriteFileGroup> groups = new ArrayList<>();
    planner.plan().groups().forEach(groups::add);

    Collection<Work> ours =
        new FileRewrites(table.table(), RULES, slicer(table), seed % 2 == 0 ? 90 : 12)
            .plan(ALL, true, true)
            .data()
            .statements()
            .values();

    assertThat(groups).hasSizeGreaterThan(1);
    assertThat(ours.stream().flatMap(work -> work.hashes().boxed()))
        .containsExactlyInAnyOrderElementsOf(
            groups.stream()
                .flatMap(group -> group.rewrittenFiles().stream())
                .map(file -> Fingerprint.of(file.location()).high())
                .toList());
    assertThat(ours.stream().mapToLong(Work::outputs).sum())
        .isEqualTo(groups.stream().mapToLong(RewriteFileGroup::expectedOutputFiles).sum());
    assertThat(ours).hasSize(seed % 2 == 0 ? 1 : groups.size());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDeleteFileThatACompactionLeftDanglingIsAskedForHoweverFewThereAre(boolean naming) {
    TestTable table = lake.create("db.dangling" + naming);
    DataFile compacted = table.append("eu", 1).get(0);
    DataFile other = table.append("us", 1).get(0);
    table.addDeletes(
        Stream.of(compacted, other)
            .map(file -> TestFiles.positionDeletes(table.table(), file, 1, naming))
            .toList());
    table
        .table()
        .newRewrite()
        .validateFromSnapshot(table.snapshotId())
        .dataSequenceNumber(table.metadata().lastSequenceNumber())
        .deleteFile(compacted)
        .addFile(table.newFiles("eu", 1).get(0))
        .commit();

    assertThat(
            new FileRewrites(table.table(), RULES, slicer(table))
                .plan(ALL, true, true)
                .deletes()
                .statements()
                .entrySet())
        .extracting(
            each -> each.getKey().partition(),
            each -> each.getValue().reasons(),
            each -> each.getValue().outputs())
        .containsExactly(
            tuple(Map.of("region", "eu"), List.of(MaintenanceRequest.Reason.DANGLING_DELETES), 0L));
  }

  @Test
  void opensNoManifestOfAnotherPartition() throws IOException {
    TestTable table = lake.create("db.pruned");
    table.append("us", 7);
    Path others =
        TestTable.local(
            table.table().currentSnapshot().allManifests(table.table().io()).get(0).path());
    table.append("eu", 5);
    Files.delete(others);
    PartitionFilter eu = slicer(table).named(0, Map.of("region", "eu")).orElseThrow();

    assertThat(rewrites(table).plan(List.of(eu), true, true).data().statements().get(eu).inputs())
        .isEqualTo(5);
    assertThatThrownBy(() -> rewrites(table).plan(ALL, true, true))
        .hasMessageContaining(others.getFileName().toString());
  }

  @Test
  void fiftyEqualityDeletesOnOneFileAreWorthARewrite() {
    TestTable table = lake.create("db.upserts");
    DataFile file = table.append(1).get(0);
    table.addDeletes(times(49, () -> TestFiles.equalityDeletes(table.table(), file)));
    assertThat(plan(table).data().statements()).isEmpty();

    table.addDeletes(List.of(TestFiles.equalityDeletes(table.table(), file)));

    Work work = only(plan(table).data());
    assertThat(work.reasons()).containsExactly(Reason.SMALL_FILES, Reason.DELETE_FILES);
    assertThat(work.deletesApplied()).isEqualTo(50);
  }

  @Test
  void deletionVectorsCountTowardsTheRatioAndAreNeverMerged() {
    TestTable table =
        lake.create(
            "db.vectors",
            Map.of("format-version", "3", TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "1000"));
    List<DataFile> files = new ArrayList<>(table.append(6));
    files.addAll(
        TestTable.commit(
            table.table().newAppend(), List.of(TestFiles.data(table.table(), "us", 3, 1000))));
    table.addDeletes(TestFiles.deletionVectors(table.table(), files));

    assertThat(only(plan(table).data()).reasons()).containsExactly(Reason.DELETE_RATIO);
    assertThat(only(plan(table).data()).inputs()).isOne();
    assertThat(plan(table).deletes().statements()).isEmpty();
  }

  @Test
  void positionDeletesAreRewrittenOnlyIfFewerFilesResult() {
    TestTable table =
        lake.create("db.positions", Map.of(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "1000"));
    List<DataFile> files = table.append(5);
    table.addDeletes(
        files.stream().map(file -> TestFiles.positionDeletes(table.table(), file)).toList());
    assertThat(plan(table).deletes().statements()).as("one for each data file").isEmpty();

    table.addDeletes(List.of(TestFiles.positionDeletes(table.table(), files.get(0))));
    assertThat(only(plan(table).deletes()))
        .extracting(Work::inputs, Work::outputs)
        .containsExactly(6L, 5L);

    table.set(TableProperties.DELETE_GRANULARITY, "partition");
    assertThat(only(plan(table).deletes()).outputs()).isOne();

    table.addDeletes(List.of(TestFiles.positionDeletes(table.table(), files.get(0))));
    assertThat(only(plan(table).data()).reasons()).containsExactly(Reason.DELETE_RATIO);
    assertThat(plan(table).deletes().statements()).as("the data rewrite comes first").isEmpty();
    assertThat(rewrites(table).plan(ALL, false, true).deletes().statements()).hasSize(1);
  }

  @Test
  void aFewFilesOfAnOlderSpecLeaveThePartitionsApart() {
    TestTable table = lake.create("db.evolved");
    table.append("old", 4);
    table.table().updateSpec().addField("amount").commit();
    table.append("eu", 5);
    table.append("us", 5);

    assertThat(plan(table).data().indivisible()).isFalse();
    assertThat(plan(table).data().statements().keySet())
        .extracting(slice -> slice.partition().get("region"))
        .containsExactly("eu", "us");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2"})
  void tellsWhatARewriteLeftFromWhatAWriterAdded(String formatVersion) {
    TestTable table =
        lake.create("db.leftover" + formatVersion, Map.of("format-version", formatVersion));
    List<DataFile> files = table.append(6);
    assertThat(only(plan(table).data()).leftover()).isFalse();

    table
        .table()
        .newRewrite()
        .rewriteFiles(Set.copyOf(files), Set.copyOf(table.newFiles("eu", 5)))
        .commit();
    assertThat(only(plan(table).data()).leftover()).isTrue();

    table.append(1);
    assertThat(only(plan(table).data()).leftover()).isFalse();
  }

  private static <T> List<T> times(int count, Supplier<T> value) {
    return Stream.generate(value).limit(count).toList();
  }

  private static Work only(RewritePlan plan) {
    assertThat(plan.statements()).hasSize(1);
    return plan.statements().values().iterator().next();
  }

  private static FileRewrites.Plans plan(TestTable table) {
    return rewrites(table).plan(ALL, true, true);
  }

  private static FileRewrites rewrites(TestTable table) {
    return new FileRewrites(table.table(), RULES, slicer(table));
  }

  private static PartitionFilters slicer(TestTable table) {
    return new PartitionFilters(table.metadata(), Masking.DEFAULT);
  }
}
