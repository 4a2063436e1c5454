package dev.bergwatch.cli.local;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.types.Types;

/** The writers of a small lake, an hour at a time. Each table has a habit of its own. */
final class OrdinaryDay {
  static final List<String> TABLES =
      List.of(
          "db.stream",
          "db.upserts",
          "db.merged",
          "db.vectors",
          "db.rewritten",
          "db.nightly",
          "db.audited",
          "db.python",
          "db.mart");

  private final Lake lake;
  private final Map<String, TestTable> tables = new HashMap<>();

  OrdinaryDay(Lake lake) {
    this.lake = lake;
    for (String name : TABLES) {
      tables.put(
          name,
          lake.create(name, name.equals("db.vectors") ? Map.of("format-version", "3") : Map.of()));
      table(name).append(10);
    }
  }

  TestTable table(String name) {
    return tables.get(name);
  }

  void hour(int hour) {
    table("db.stream").append(hour % 5 == 0 ? 0 : 2);
    upsert(table("db.upserts"));
    merge(
        table("db.merged"),
        file -> TestFiles.positionDeletes(table("db.merged").table(), file, 6, hour % 2 == 0));
    merge(
        table("db.vectors"),
        file -> TestFiles.deletionVector(table("db.vectors").table(), file, 6));
    TestTable copied = table("db.rewritten");
    copied
        .table()
        .newOverwrite()
        .deleteFile(dataFiles(copied).get(0))
        .addFile(data(copied, 10))
        .commit();
    if (hour % 6 == 0) {
      publish(table("db.audited"), hour % 12 == 0);
      overwriteInOneVersion(table("db.python"));
    }
    if (hour % 8 == 7) {
      compact(table("db.stream"), liveRecords(table("db.stream")));
      compact(table("db.upserts"), 100);
      compact(table("db.merged"), 100);
      table("db.stream").table().rewriteManifests().clusterBy(file -> 0).commit();
      table("db.stream")
          .table()
          .updateSchema()
          .addColumn("added_at_" + hour, Types.StringType.get())
          .commit();
    }
  }

  void rebuild() {
    table("db.nightly").replace(9);
    table("db.nightly").set("history.expire.max-snapshot-age-ms", "2592000000");
    lake.create("db.mart_next").append(11);
  }

  void swap() {
    lake.rename("db.mart", "db.mart_previous");
    lake.rename("db.mart_next", "db.mart");
    lake.drop("db.mart_previous");
  }

  static List<DataFile> dataFiles(TestTable table) {
    return table.liveFiles(table.snapshotId()).stream()
        .filter(file -> file.content() == FileContent.DATA)
        .map(DataFile.class::cast)
        .toList();
  }

  private static void upsert(TestTable table) {
    DataFile file = data(table, 100);
    table
        .table()
        .newRowDelta()
        .addRows(file)
        .addDeletes(TestFiles.equalityDeletes(table.table(), file, 100))
        .commit();
  }

  /** Updates six records of the file that was written last. */
  private static void merge(TestTable table, Function<DataFile, DeleteFile> deletes) {
    DataFile newest =
        dataFiles(table).stream().max(Comparator.comparing(DataFile::location)).orElseThrow();
    table
        .table()
        .newRowDelta()
        .validateFromSnapshot(table.snapshotId())
        .addDeletes(deletes.apply(newest))
        .addRows(data(table, 6))
        .commit();
  }

  private static void publish(TestTable table, boolean byBranch) {
    if (byBranch) {
      table
          .table()
          .manageSnapshots()
          .createBranch("audit")
          .setMaxRefAgeMs("audit", 86_400_000)
          .commit();
      table.appendTo("audit", 1);
      table
          .table()
          .manageSnapshots()
          .fastForwardBranch("main", "audit")
          .removeBranch("audit")
          .commit();
    } else {
      long staged = table.stage(1);
      table.table().manageSnapshots().cherrypick(staged).commit();
    }
  }

  private void overwriteInOneVersion(TestTable table) {
    Transaction overwrite = table.table().newTransaction();
    TestTable inside = new TestTable(lake.catalog(), table.id(), overwrite.table());
    inside.delete(dataFiles(table));
    inside.append(2);
    inside.append(8);
    overwrite.commitTransaction();
  }

  /** As Spark does it: the delete files stay, and apply to nothing. */
  private static void compact(TestTable table, long records) {
    RewriteFiles rewrite =
        table
            .table()
            .newRewrite()
            .validateFromSnapshot(table.snapshotId())
            .dataSequenceNumber(table.metadata().lastSequenceNumber());
    dataFiles(table).forEach(rewrite::deleteFile);
    rewrite.addFile(data(table, records)).commit();
  }

  private static long liveRecords(TestTable table) {
    return dataFiles(table).stream().mapToLong(DataFile::recordCount).sum();
  }

  private static DataFile data(TestTable table, long records) {
    return TestFiles.data(table.table(), "eu", records, TestFiles.BYTES);
  }
}
