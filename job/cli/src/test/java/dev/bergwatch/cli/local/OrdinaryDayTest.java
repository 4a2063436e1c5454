package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A day's ordinary work under the real job and the default rules, with incidents planted in it. */
class OrdinaryDayTest {
  /** Each as the table, the rule and the severity of the alert that it must raise. */
  private final List<String> planted = new ArrayList<>();

  @Test
  void everyIncidentIsRaisedAndNothingElseIsCritical(@TempDir Path folder) throws IOException {
    try (Lake lake = Lake.jdbc(folder)) {
      OrdinaryDay day = new OrdinaryDay(lake);
      lake.create("db.ledger").append(1);
      try (RunningJob job =
          RunningJob.start(
              folder, lake.yaml() + RunningJob.QUICK_WATCH + "maintenance: {enabled: false}")) {
        for (int hour = 0; hour < 24; hour++) {
          day.hour(hour);
          plant(hour, day, lake);
          if (hour == 2) {
            day.rebuild();
            job.awaitPrinted(EventType.TABLE_CREATED, 1);
            day.swap();
          }
        }
        // The job has read what this removes, as it has on a day that takes 24 hours.
        awaitHeads(job, lake);
        OrdinaryDay.TABLES.forEach(name -> lake.load(name).expireSnapshots());
        awaitHeads(job, lake);
        job.awaitPrinted(EventType.TABLE_DROPPED, 2);
        await()
            .atMost(Duration.ofMinutes(1))
            .untilAsserted(() -> assertThat(alerts(job)).containsAll(planted));
        job.stop();

        List<String> others = alerts(job);
        planted.forEach(others::remove);
        assertThat(others)
            .containsExactlyInAnyOrder(
                "db.nightly main-rewritten warning",
                "db.nightly main-rewritten warning",
                "db.nightly sensitive-property info");
        assertThat(Checkout.resolve("docs/alerts.md"))
            .content()
            .contains(
                "| Incidents planted, and raised | %d of %1$d |".formatted(planted.size()),
                "| Other critical alerts | 0 |");
      }
    }
  }

  private void plant(int hour, OrdinaryDay day, Lake lake) {
    switch (hour) {
      case 3 ->
          incident(
              "db.stream",
              "sensitive-property warning",
              day,
              table -> table.set("history.expire.max-snapshot-age-ms", "60000"));
      case 5 ->
          incident(
              "db.audited",
              "sensitive-property warning",
              day,
              table ->
                  table.table().manageSnapshots().setMaxSnapshotAgeMs("main", 60_000).commit());
      case 8 ->
          incident(
              "db.rewritten",
              "records-halved critical",
              day,
              table -> table.delete(OrdinaryDay.dataFiles(table).subList(0, 8)));
      case 9 ->
          incident(
              "db.upserts",
              "breaking-schema critical",
              day,
              table -> table.table().updateSchema().deleteColumn("amount").commit());
      case 11 -> {
        lake.create("db.risky", Map.of("gc.enabled", "false"));
        planted.add("db.risky sensitive-property warning");
      }
      case 13 ->
          incident(
              "db.audited",
              "main-rewritten critical",
              day,
              table -> table.rollBackTo(table.table().currentSnapshot().parentId()));
      case 15 ->
          incident(
              "db.merged",
              "records-halved critical",
              day,
              table ->
                  table.addDeletes(
                      List.of(
                          TestFiles.positionDeletes(
                              table.table(), OrdinaryDay.dataFiles(table).get(0), 90, true))));
      case 16 -> {
        lake.drop("db.ledger");
        planted.add("db.ledger table-dropped critical");
      }
      case 17 -> incident("db.nightly", "records-halved critical", day, table -> table.replace(1));
      case 19 ->
          incident(
              "db.python", "records-halved critical", day, OrdinaryDayTest::overwriteWithTooLittle);
      case 21 ->
          incident(
              "db.upserts",
              "records-halved critical",
              day,
              table ->
                  table.table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit());
      case 22 ->
          incident(
              "db.vectors", "records-halved critical", day, OrdinaryDayTest::deleteMostByVectors);
      default -> {}
    }
  }

  private void incident(String name, String alert, OrdinaryDay day, Consumer<TestTable> damage) {
    damage.accept(day.table(name));
    planted.add(name + " " + alert);
  }

  private static void overwriteWithTooLittle(TestTable table) {
    Transaction overwrite = table.table().newTransaction();
    TestTable inside = new TestTable(table.catalog(), table.id(), overwrite.table());
    inside.delete(OrdinaryDay.dataFiles(table));
    inside.append(3);
    overwrite.commitTransaction();
  }

  /** The eight oldest files have no vector yet. */
  private static void deleteMostByVectors(TestTable table) {
    table.addDeletes(
        OrdinaryDay.dataFiles(table).stream()
            .sorted(Comparator.comparing(DataFile::location))
            .limit(8)
            .map(file -> TestFiles.deletionVector(table.table(), file, file.recordCount()))
            .toList());
  }

  private static void awaitHeads(RunningJob job, Lake lake) {
    List<String> heads =
        OrdinaryDay.TABLES.stream().map(name -> lake.load(name).metadataFile()).toList();
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () ->
                assertThat(job.awaitPrinted(EventType.VERSION_COMPLETED, 1))
                    .map(ChangeEvent::metadataFile)
                    .containsAll(heads));
  }

  private static List<String> alerts(RunningJob job) {
    return job.printed().stream()
        .filter(event -> event.type() == EventType.ALERT_RAISED)
        .map(
            event ->
                String.join(
                    " ",
                    event.subject(),
                    event.data(Alert.class).rule(),
                    event.data(Alert.class).severity()))
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
