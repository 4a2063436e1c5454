package dev.bergwatch.connectors.tail;

import static org.apache.iceberg.SnapshotRef.MAIN_BRANCH;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Plays random commits through Iceberg's API, and keeps a ledger of what is true after each. */
final class RandomHistory {
  private final TestTable test;
  private final Table table;
  private final Random random;
  private final boolean deletesExpiredFiles;
  private final List<Map.Entry<String, Runnable>> moves = new ArrayList<>();
  private final List<String> played = new ArrayList<>();
  private final Map<String, TableMetadata> versions = new LinkedHashMap<>();
  private final Map<String, List<String>> liveFiles = new HashMap<>();

  RandomHistory(Lake lake, Random random, boolean deletesExpiredFiles) {
    this.test =
        lake.create(
            "sales.orders",
            Map.of(
                TableProperties.FORMAT_VERSION, "" + (1 + random.nextInt(3)),
                TableProperties.MANIFEST_MIN_MERGE_COUNT, "3",
                TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "" + (2 + random.nextInt(8))));
    this.table = test.table();
    this.random = random;
    this.deletesExpiredFiles = deletesExpiredFiles;
    addFileMoves();
    addRefMoves();
    addDefinitionMoves();
    record();
  }

  private void addFileMoves() {
    move("append", 4, () -> test.append(pick(List.of("eu", "us")), 1 + random.nextInt(6)));
    move("fast append", 1, () -> TestTable.commit(table.newFastAppend(), test.newFiles("eu", 3)));
    move(
        "append a live file again",
        1,
        () -> TestTable.commit(table.newFastAppend(), List.of(pick(dataFiles()))));
    move("delete", 2, () -> test.delete(List.of(pick(dataFiles()))));
    move("compact", 1, () -> test.compact("eu", List.of(pick(dataFiles()), pick(dataFiles()))));
    move(
        "overwrite all",
        1,
        () -> {
          OverwriteFiles overwrite =
              table.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
          test.newFiles("us", 2).forEach(overwrite::addFile);
          overwrite.commit();
        });
    move(
        "rewrite manifests",
        1,
        () -> {
          pick(dataFiles());
          table.rewriteManifests().clusterBy(file -> file.location().hashCode() % 2).commit();
        });
    move("delete rows", 3, this::deleteRows);
    move("two appends at once", 1, () -> appendTwice(false));
    move("two appends, the first never visible", 1, () -> appendTwice(true));
    move("replace table", 1, () -> test.replace(random.nextInt(3)));
    move("expire", 1, () -> expire(table.expireSnapshots().retainLast(1 + random.nextInt(3))));
  }

  private void addRefMoves() {
    move("append to a branch", 3, () -> test.appendTo(pick(List.of("audit", "dev")), 2));
    move(
        "fast-forward",
        3,
        () -> table.manageSnapshots().fastForwardBranch(MAIN_BRANCH, pick(otherRefs())).commit());
    move("stage", 2, () -> test.stage(2));
    move("cherry-pick", 2, () -> table.manageSnapshots().cherrypick(pick(unpublished())).commit());
    move("roll back", 2, () -> test.rollBackTo(pick(SnapshotUtil.currentAncestorIds(table))));
    move(
        "set current",
        2,
        () -> table.manageSnapshots().setCurrentSnapshot(pick(test.snapshotIds())).commit());
    move(
        "tag",
        1,
        () ->
            table
                .manageSnapshots()
                .createTag("t" + played.size(), pick(test.snapshotIds()))
                .commit());
    move(
        "remove a ref",
        2,
        () -> {
          String name = pick(otherRefs());
          (table.refs().get(name).isTag()
                  ? table.manageSnapshots().removeTag(name)
                  : table.manageSnapshots().removeBranch(name))
              .commit();
        });
  }

  private void addDefinitionMoves() {
    List<String> keys = List.of("a", "b", "db.password");
    move("set", 2, () -> test.set(pick(keys), "value-" + random.nextInt(3)));
    move("unset", 1, () -> test.unset(pick(keys)));
    move(
        "add a column",
        1,
        () -> table.updateSchema().addColumn("c" + played.size(), Types.LongType.get()).commit());
    move(
        "rename a column",
        1,
        () -> table.updateSchema().renameColumn(lastColumn(), "r" + played.size()).commit());
    move("drop a column", 1, () -> table.updateSchema().deleteColumn(lastColumn()).commit());
    move(
        "evolve the spec",
        1,
        () ->
            (table.spec().isPartitioned()
                    ? table.updateSpec().removeField("region")
                    : table.updateSpec().addField("region"))
                .commit());
    move("sort", 1, () -> table.replaceSortOrder().asc(pick(List.of("id", "region"))).commit());
    move(
        "upgrade",
        1,
        () ->
            test.set(
                TableProperties.FORMAT_VERSION,
                "" + Math.min(3, test.metadata().formatVersion() + 1)));
    move(
        "add statistics",
        1,
        () ->
            table
                .updateStatistics()
                .setStatistics(
                    new GenericStatisticsFile(
                        pick(test.snapshotIds()),
                        table.location() + "/" + played.size() + ".stats",
                        9,
                        1,
                        List.of()))
                .commit());
  }

  /** Makes one new metadata version. */
  void commit() {
    int before = versions.size();
    while (versions.size() == before) {
      Map.Entry<String, Runnable> move = pick(moves);
      try {
        move.getValue().run();
      } catch (IllegalArgumentException | ValidationException notPossibleNow) {
        continue;
      }
      record();
      if (versions.size() > before) {
        played.add(before + ": " + move.getKey());
      }
    }
  }

  /** Deletes up to this many metadata files, among the five before the newest. */
  void deleteOldVersions(int count) {
    List<String> files = versionFiles();
    List<String> recent = files.subList(Math.max(0, files.size() - 6), files.size() - 1);
    for (int i = 0; i < count; i++) {
      TestTable.local(pick(recent)).toFile().delete();
    }
  }

  TestTable table() {
    return test;
  }

  List<String> versionFiles() {
    return List.copyOf(versions.keySet());
  }

  TableMetadata version(String metadataFile) {
    return versions.get(metadataFile);
  }

  /** By {@link FileMirror#key}, as they were when the snapshot was committed. */
  List<String> liveFiles(@Nullable String snapshotId) {
    return snapshotId == null ? List.of() : liveFiles.get(snapshotId);
  }

  /** Adds the moves that were played to a failure of the check. */
  void explaining(Runnable check) {
    try {
      check.run();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("After " + this, e);
    }
  }

  @Override
  public String toString() {
    return played.toString();
  }

  private void record() {
    versions.put(test.metadataFile(), test.metadata());
    for (long id : test.snapshotIds()) {
      liveFiles.computeIfAbsent(
          "" + id, unused -> test.liveFiles(id).stream().map(RandomHistory::key).toList());
    }
  }

  private static String key(ContentFile<?> file) {
    return FileMirror.key(
        file.location(), file instanceof DeleteFile deletes ? deletes.contentOffset() : null);
  }

  private void deleteRows() {
    int version = test.metadata().formatVersion();
    List<DataFile> targets = Stream.of(pick(dataFiles()), pick(dataFiles())).distinct().toList();
    if (version == 1 || random.nextBoolean()) {
      test.addDeletes(List.of(TestFiles.equalityDeletes(table, targets.get(0))));
    } else if (version == 2) {
      test.addDeletes(List.of(TestFiles.positionDeletes(table, targets.get(0))));
    } else {
      // Iceberg would read and merge two vectors for one path, and these have no bytes.
      Set<String> paths = new HashSet<>();
      test.addDeletes(
          TestFiles.deletionVectors(
              table, targets.stream().filter(file -> paths.add(file.location())).toList()));
    }
  }

  private void appendTwice(boolean hideFirst) {
    Transaction transaction = table.newTransaction();
    TestTable.commit(transaction.newAppend(), test.newFiles("eu", 2));
    long first = transaction.table().currentSnapshot().snapshotId();
    TestTable.commit(transaction.newAppend(), test.newFiles("us", 2));
    if (hideFirst) {
      transaction
          .expireSnapshots()
          .expireSnapshotId(first)
          .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
          .commit();
    }
    transaction.commitTransaction();
  }

  private void expire(ExpireSnapshots expiry) {
    expiry
        .expireOlderThan(Long.MAX_VALUE)
        .cleanupLevel(
            deletesExpiredFiles
                ? ExpireSnapshots.CleanupLevel.METADATA_ONLY
                : ExpireSnapshots.CleanupLevel.NONE)
        .commit();
  }

  private List<DataFile> dataFiles() {
    return table.currentSnapshot() == null
        ? List.of()
        : test.liveFiles(test.snapshotId()).stream()
            .filter(DataFile.class::isInstance)
            .map(DataFile.class::cast)
            .sorted(Comparator.comparing(DataFile::location))
            .toList();
  }

  private List<String> otherRefs() {
    return table.refs().keySet().stream()
        .filter(name -> !name.equals(MAIN_BRANCH))
        .sorted()
        .toList();
  }

  private Set<Long> unpublished() {
    Set<Long> ids = test.snapshotIds();
    SnapshotUtil.currentAncestorIds(table).forEach(ids::remove);
    return ids;
  }

  private String lastColumn() {
    List<Types.NestedField> columns = table.schema().columns();
    return pick(columns.subList(2, columns.size())).name();
  }

  private void move(String name, int weight, Runnable action) {
    moves.addAll(Collections.nCopies(weight, Map.entry(name, action)));
  }

  /** Throws IllegalArgumentException when there is nothing to pick. */
  private <T> T pick(Collection<T> choices) {
    return List.copyOf(choices).get(random.nextInt(choices.size()));
  }
}
