package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What counts is the records that a reader gets, before and after a whole version. */
class RecordsHalvedTest extends LakeTest {
  @ParameterizedTest
  @EnumSource(FileDetail.class)
  void byCopyOnWriteFromASilentBaseline(FileDetail detail) {
    List<DataFile> files = orders.append(4);
    Watched watched = watch(detail);
    orders.delete(files.subList(0, 2));
    assertThat(watched.poll())
        .extracting(Alert::message, Alert::causeType)
        .containsExactly(
            tuple(
                "Snapshot %s (delete) cut the records of main from 40 to 20"
                    .formatted(orders.snapshotId()),
                "bergwatch.snapshot.published"));
  }

  @ParameterizedTest
  @CsvSource({"TOTALS, true", "TOTALS, false", "NONE, true"})
  void byPositionDeletesOnTopOfEarlierOnes(FileDetail detail, boolean naming) {
    DataFile file = insert(1000);
    Watched watched = watch(detail);
    orders.addDeletes(List.of(TestFiles.positionDeletes(orders.table(), file, 400, naming)));
    orders.addDeletes(List.of(TestFiles.positionDeletes(orders.table(), file, 400, naming)));
    assertThat(halvings(watched)).containsExactly("600 to 200");
  }

  @ParameterizedTest
  @EnumSource(names = {"TOTALS", "NONE"})
  void byAVectorWhichRepeatsItsFilesEarlierDeletes(FileDetail detail) {
    orders.set("format-version", "3");
    DataFile file = insert(1000);
    Watched watched = watch(detail);
    DeleteFile earlier = null;
    for (long deleted : List.of(300L, 550L, 950L)) {
      DeleteFile vector = TestFiles.deletionVector(orders.table(), file, deleted);
      RowDelta delta =
          orders.table().newRowDelta().validateFromSnapshot(orders.snapshotId()).addDeletes(vector);
      (earlier == null ? delta : delta.removeDeletes(earlier)).commit();
      earlier = vector;
    }
    assertThat(halvings(watched)).containsExactly("450 to 50");
  }

  @ParameterizedTest
  @CsvSource({"TOTALS, true", "TOTALS, false", "NONE, true"})
  void deletesThatACompactionLeftDanglingCountForNothing(FileDetail detail, boolean naming) {
    DataFile file = insert(1000);
    orders.addDeletes(List.of(TestFiles.positionDeletes(orders.table(), file, 400, naming)));
    Watched watched = watch(detail);
    DataFile compacted = data(600);
    orders
        .table()
        .newRewrite()
        .validateFromSnapshot(orders.snapshotId())
        .dataSequenceNumber(orders.metadata().lastSequenceNumber())
        .deleteFile(file)
        .addFile(compacted)
        .commit();
    orders.addDeletes(List.of(TestFiles.positionDeletes(orders.table(), compacted, 150, naming)));
    orders.addDeletes(List.of(TestFiles.positionDeletes(orders.table(), compacted, 400, naming)));
    assertThat(halvings(watched)).containsExactly("450 to 50");
  }

  @Test
  void anOverwriteThatAppliesPositionDeletesLosesNothing() {
    DataFile file = insert(1000);
    orders.addDeletes(List.of(TestFiles.positionDeletes(orders.table(), file, 450, true)));
    Watched watched = watch(FileDetail.TOTALS);
    orders.table().newOverwrite().deleteFile(file).addFile(data(500)).commit();
    assertThat(halvings(watched)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"TOTALS", "NONE"})
  void upsertsAndTheirRebuildLoseNothingButATruncateDoes(FileDetail detail) {
    Watched watched = watch(detail);
    for (int round = 0; round < 4; round++) {
      DataFile file = data(100);
      orders
          .table()
          .newRowDelta()
          .addRows(file)
          .addDeletes(TestFiles.equalityDeletes(orders.table(), file, 100))
          .commit();
    }
    orders
        .table()
        .newOverwrite()
        .overwriteByRowFilter(Expressions.alwaysTrue())
        .addFile(data(100))
        .commit();
    assertThat(halvings(watched)).isEmpty();
    orders.table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    assertThat(halvings(watched)).containsExactly("100 to 0");
  }

  @ParameterizedTest
  @CsvSource({"1, 40 to 10", "3, "})
  void aDeleteAndAppendsInOneVersionAreOneOverwrite(int appends, String halving) {
    List<DataFile> files = orders.append(4);
    Watched watched = watch(FileDetail.TOTALS);
    Transaction overwrite = orders.table().newTransaction();
    TestTable inside = new TestTable(lake.catalog(), orders.id(), overwrite.table());
    inside.delete(files);
    IntStream.range(0, appends).forEach(i -> inside.append(1));
    overwrite.commitTransaction();
    assertThat(halvings(watched)).isEqualTo(Stream.ofNullable(halving).toList());
  }

  @ParameterizedTest
  @EnumSource(names = {"TOTALS", "NONE"})
  void byReplaceTable(FileDetail detail) {
    orders.append(10);
    Watched watched = watch(detail);
    orders.replace(9);
    orders.replace(1);
    assertThat(halvings(watched)).containsExactly("90 to 10");
  }

  @Test
  void theLastCountStandsInForASnapshotThatHasExpired() {
    Watched watched = watch(FileDetail.TOTALS);
    List<DataFile> files = orders.append(4);
    watched.poll();
    Transaction purge = orders.table().newTransaction();
    TestTable inside = new TestTable(lake.catalog(), orders.id(), purge.table());
    String list = orders.table().currentSnapshot().manifestListLocation();
    inside.delete(files.subList(0, 3));
    purge.expireSnapshots().expireOlderThan(Long.MAX_VALUE).cleanExpiredFiles(false).commit();
    purge.commitTransaction();
    orders.table().io().deleteFile(list);
    assertThat(halvings(watched)).containsExactly("40 to 10");
  }

  @ParameterizedTest
  @CsvSource({"TOTALS, absent", "TOTALS, own", "NONE, absent", "NONE, own"})
  void aSummarysTotalsAreNotTakenOnTrust(FileDetail detail, String totals) throws IOException {
    Watched watched = watch(detail);
    List<DataFile> first = orders.append(8);
    orders.append(2);
    orders.delete(first.subList(0, 2));
    orders.delete(first.subList(2, 8));
    try (Stream<Path> files = Files.list(orders.folder().resolve("metadata"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".metadata.json")).toList()) {
        JsonNode metadata = EventJson.tree(Files.readAllBytes(file));
        for (JsonNode found : metadata.findValues("summary")) {
          ObjectNode summary = (ObjectNode) found;
          summary.put("total-records", summary.path("added-records").asText("0"));
          summary.remove(totals.equals("absent") ? List.of("total-records") : List.of());
        }
        Files.write(file, EventJson.bytes(metadata));
      }
    }
    assertThat(halvings(watched)).containsExactly("80 to 20");
  }

  private Watched watch(FileDetail detail) {
    Watched watched = new Watched(lake, orders, Start.LATEST, "", detail);
    assertThat(watched.poll()).isEmpty();
    return watched;
  }

  private static List<String> halvings(Watched watched) {
    return watched.poll().stream()
        .filter(alert -> alert.rule().equals("records-halved"))
        .map(alert -> alert.before() + " to " + alert.after())
        .toList();
  }

  private DataFile insert(long records) {
    return TestTable.commit(orders.table().newAppend(), List.of(data(records))).get(0);
  }

  private DataFile data(long records) {
    return TestFiles.data(orders.table(), "eu", records, TestFiles.BYTES);
  }
}
