package dev.bergwatch.analysis.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.connectors.testing.Traffic;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.MaintenanceRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which events lead to a look at the table, when, and how often. */
class WhenToCheckTest {
  @TempDir static Path folder;
  private static final AtomicInteger TABLES = new AtomicInteger();
  private static RestServer server;
  private Rig rig;

  @BeforeAll
  static void start() {
    server = new RestServer(folder);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @AfterEach
  void close() {
    rig.close();
    server.traffic().reset();
  }

  @Test
  void aTableThatWasFragmentedWhenFirstSeenIsFound() {
    TestTable table = create();
    table.append(6);
    rig = new Rig(server.lake(), "").follow(table, 0);

    assertThat(rig.wordsAfter("1s")).containsExactly("rewrite_data_files {region=eu} of 6 #1");
  }

  @Test
  void aQuietPartitionIsRequestedAfterSettleAndABusyOneAfterMaxWait() {
    TestTable table = watched("maintenance: {settle: 5m, max-wait: 12m}");
    table.append("quiet", 5);
    table.append("busy", 5);
    assertThat(rig.follow(table).wordsAfter("4m")).isEmpty();
    table.append("busy", 1);
    assertThat(rig.follow(table).wordsAfter("1m"))
        .containsExactly("rewrite_data_files {region=quiet} of 5 #1");
    assertThat(rig.wordsAfter("3m")).isEmpty();
    table.append("busy", 1);
    assertThat(rig.follow(table).wordsAfter("239s")).isEmpty();

    assertThat(rig.wordsAfter("1s")).containsExactly("rewrite_data_files {region=busy} of 7 #1");
  }

  @Test
  void aBacklogCostsOneCheck() {
    TestTable table = watched("");
    long before = rig.trigger.checks();
    for (int commit = 0; commit < 8; commit++) {
      table.append(1);
      assertThat(rig.follow(table, 0).after("500ms")).isEmpty();
    }

    assertThat(rig.requestAfter("1s").files()).isEqualTo(8);
    assertThat(rig.trigger.checks() - before).isOne();
  }

  @Test
  void checksKeepToTheRateAndEveryTableGetsItsTurn() {
    rig = new Rig(server.lake(), "maintenance: {max-checks-per-second: 0.1}");
    for (int tables = 0; tables < 3; tables++) {
      TestTable table = create();
      table.append(5);
      rig.follow(table, 0);
    }

    assertThat(Stream.of("1m", "9s", "1s", "10s", "1h").map(time -> rig.after(time).size()))
        .containsExactly(1, 0, 1, 1, 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "watch: {files: none} | {region=eu}",
        "watch: {files: totals} | {region=eu}",
        "maintenance: {max-tracked-partitions: 1} | {region=eu}",
        "masking: {hide-bounds: [region]} | {}"
      })
  void nothingIsMissedWhenPartitionsAreNotKnown(String yaml, String partition) {
    TestTable table = watched(yaml);
    table.append("us", 1);
    table.append("eu", 5);

    MaintenanceRequest request = rig.follow(table).requestAfter("5m");

    assertThat(request.partition()).hasToString(partition);
    assertThat(request.sql().contains("eu")).isEqualTo(partition.contains("eu"));
  }

  @Test
  void aRollbackAndAGapEachHaveTheWholeTableChecked() {
    TestTable table = create();
    List<DataFile> files = table.append(5);
    long fragmented = table.snapshotId();
    table.compact("eu", files);
    rig = new Rig(server.lake(), "").follow(table);
    assertThat(rig.after("5m")).isEmpty();

    table.rollBackTo(fragmented);
    assertThat(rig.follow(table).wordsAfter("5m"))
        .containsExactly("rewrite_data_files {region=eu} of 5 #1");

    table.append("unseen", 5);
    rig.tell(table, EventType.GAP_DETECTED, Gap.of(Gap.Reason.METADATA_MISSING, "lost"));
    assertThat(rig.wordsAfter("5m")).containsExactly("rewrite_data_files {region=unseen} of 5 #1");
  }

  @Test
  void aFailedCheckIsCountedAndRetried() {
    TestTable table = watched("");
    table.append(5);
    rig.follow(table);
    try (Traffic.Fault denied = server.traffic().fail(RestServer.LOADS, 403)) {
      assertThat(Stream.of("5m", "1s", "1s", "3s").flatMap(time -> rig.after(time).stream()))
          .isEmpty();
      assertThat(denied.hits()).isEqualTo(2);
    }

    assertThat(rig.trigger.failures()).isEqualTo(2);
    assertThat(rig.requestAfter("1s").files()).isEqualTo(5);
  }

  @Test
  void aStaleAnswerIsNotTakenForAHealthyTable() {
    TestTable table = watched("");
    TableMetadata healthy = table.metadata();
    table.append(5);
    rig.follow(table);
    server.tables().serveStale(table.id().toString(), healthy);
    assertThat(rig.after("5m")).isEmpty();
    server.tables().serveCurrent(table.id().toString());

    assertThat(rig.requestAfter("2s").files()).isEqualTo(5);
  }

  @Test
  void anotherTableUnderTheSameNameIsNotExamined() {
    TestTable table = watched("");
    table.append(1);
    rig.follow(table);
    server.lake().drop(table.id().toString());
    server.lake().create(table.id().toString()).append(5);

    assertThat(rig.after("5m")).isEmpty();
    assertThat(rig.trigger.failures()).isOne();
  }

  @Test
  void aCheckThatHangsOrIsLostInARestartIsMadeAgain() {
    String yaml = "maintenance: {check-timeout: 1m}";
    TestTable table = watched(yaml);
    table.append(5);
    rig.holdChecks = true;
    assertThat(Stream.of("5m", "1m", "2s").flatMap(time -> rig.follow(table).after(time).stream()))
        .isEmpty();
    assertThat(rig.trigger.failures()).isOne();
    assertThat(rig.heldChecks).hasSize(2);

    rig.holdChecks = false;
    rig.restart(yaml);

    assertThat(rig.requestAfter("0s").files()).isEqualTo(5);
  }

  @Test
  void aCommitDuringACheckIsNotLost() {
    TestTable table = watched("");
    table.append(4);
    rig.holdChecks = true;
    rig.follow(table).after("5m");
    rig.heldChecks.get(0).run();
    rig.holdChecks = false;
    table.append(1);

    assertThat(rig.follow(table).after("1s")).isEmpty();
    assertThat(rig.requestAfter("5m").files()).isEqualTo(5);
  }

  @Test
  void newThresholdsReachATableThatNeverCommitsAgain() {
    TestTable table = watched("");
    table.append(3);
    assertThat(rig.follow(table).after("5m")).isEmpty();
    rig.restart("");
    assertThat(rig.after("1h")).isEmpty();
    assertThat(rig.trigger.checks()).isZero();

    rig.restart("maintenance: {min-input-files: 3}");

    assertThat(rig.requestAfter("1s").sql()).contains("'min-input-files', '3'");
  }

  @Test
  void aNameWithADotIsFoundAndQuoted() {
    create();
    TableIdentifier id = TableIdentifier.of("db", "v1.0");
    Catalog catalog = server.lake().catalog();
    TestTable table = new TestTable(catalog, id, catalog.createTable(id, TestTable.SCHEMA));
    table.append(5);
    rig = new Rig(server.lake(), "").follow(table);

    assertThat(rig.requestAfter("5m").sql()).contains("table => 'lake.db.`v1.0`'");
  }

  private static TestTable create() {
    return server.lake().create("db.t" + TABLES.incrementAndGet());
  }

  /** A healthy table whose first check is behind it. */
  private TestTable watched(String yaml) {
    TestTable table = create();
    table.append("first", 1);
    rig = new Rig(server.lake(), yaml).follow(table);
    assertThat(rig.after("1h")).isEmpty();
    assertThat(rig.after("1m")).isEmpty();
    return table;
  }
}
