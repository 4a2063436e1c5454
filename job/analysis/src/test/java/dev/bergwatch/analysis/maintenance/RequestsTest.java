package dev.bergwatch.analysis.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceGain;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceResolution;
import dev.bergwatch.model.event.NoData;
import dev.bergwatch.model.event.TableDropped;
import dev.bergwatch.model.event.TableRenamed;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The life of a request, from its first attempt to its resolution. */
class RequestsTest {
  private static final String EU = "rewrite_data_files {region=eu} ";
  private static final AtomicInteger TABLES = new AtomicInteger();

  @TempDir static Path folder;
  private static Lake lake;
  private final TestTable table = lake.create("db.t" + TABLES.incrementAndGet());
  private Rig rig;

  @BeforeAll
  static void open() {
    lake = Lake.jdbc(folder);
  }

  @AfterAll
  static void closeLake() {
    lake.close();
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void anOpenRequestIsDescribedAsItWasSentOrAsFarAsOlderStateKnowsIt() {
    table.append(5);
    MaintenanceRequest sent = watch("").requestAfter("5m");
    rig.restart("");

    assertThat(rig.tell(table, EventType.TABLE_DESCRIBED, new NoData()).after("1s"))
        .containsExactly(sent);

    rig.stored
        .get(table.uuid())
        .requests
        .replaceAll(
            (target, open) ->
                new RequestState(
                    open.requestId(),
                    open.attempt(),
                    true,
                    open.dueMs(),
                    open.hash(),
                    open.witnesses(),
                    null));
    rig.trigger.accept(
        new EventScope(table.uuid(), Lake.NAME, "db.t", null, null, 0, "again")
            .event(EventType.TABLE_DESCRIBED, new NoData()),
        rig.nowMs);
    assertThat(rig.requestAfter("1s"))
        .extracting("requestId", "action", "partition", "sql")
        .containsExactly(sent.requestId(), sent.action(), sent.partition(), "");
  }

  @Test
  void oneRequestIsRepeatedAfterTheCoolDownAndResolvedByACompaction() {
    List<DataFile> files = new ArrayList<>(table.append(5));
    MaintenanceRequest first = watch("").requestAfter("5m");
    assertThat(first)
        .usingRecursiveComparison()
        .ignoringFields("requestId")
        .isEqualTo(
            new MaintenanceRequest(
                "",
                1,
                MaintenanceAction.REWRITE_DATA_FILES,
                Long.toString(table.snapshotId()),
                0,
                Map.of("region", "eu"),
                List.of(MaintenanceRequest.Reason.SMALL_FILES),
                5,
                5000,
                1,
                4.0,
                "CALL lake.system.rewrite_data_files(table => 'lake."
                    + table.id()
                    + "', where => '`region` = \\'eu\\'', options => map('delete-file-threshold', '50', 'min-input-files', '5'))",
                Map.of()));
    files.addAll(table.append(2));
    assertThat(rig.follow(table).after("5m")).isEmpty();
    rig.restart("");

    assertThat(rig.requestAfter("355m"))
        .extracting("requestId", "attempt", "files")
        .containsExactly(first.requestId(), 2, 7L);

    table.compact("eu", files);
    assertThat(rig.follow(table).after("30s"))
        .containsExactly(
            new MaintenanceResolution(
                first.requestId(),
                2,
                first.action(),
                Long.toString(table.snapshotId()),
                0,
                first.partition(),
                MaintenanceResolution.Reason.CURED,
                new MaintenanceGain(7, 1, 7000, 7000, 0, 0)));
    assertThat(rig.after("7h")).isEmpty();
  }

  @Test
  void onAStreamingTableTheNextRequestWaitsItsTurn() {
    List<DataFile> files = table.append(5);
    MaintenanceRequest first = watch("").requestAfter("5m");
    table.append(6);
    table.compact("eu", files);

    assertThat(rig.follow(table).wordsAfter("30s")).containsExactly(EU + "CURED");
    MaintenanceRequest second = rig.requestAfter("5m");
    assertThat(second.files()).isEqualTo(7);
    assertThat(second.requestId()).isNotEqualTo(first.requestId());
  }

  @Test
  void aCompactionThatGainsNothingIsNotAskedForAgainUntilAWrite() {
    List<DataFile> files = table.append(5);
    watch("").requestAfter("5m");
    table
        .table()
        .newRewrite()
        .rewriteFiles(Set.copyOf(files), Set.copyOf(table.newFiles("eu", 5)))
        .commit();

    assertThat(rig.follow(table).wordsAfter("30s")).containsExactly(EU + "NO_GAIN");
    assertThat(rig.after("5m")).isEmpty();
    assertThat(rig.after("2d")).isEmpty();
    table.append(1);
    assertThat(rig.follow(table).wordsAfter("5m")).containsExactly(EU + "of 6 #1");
  }

  @Test
  void aDeleteCuresToo() {
    List<DataFile> files = table.append(5);
    watch("").requestAfter("5m");
    table.delete(files.subList(0, 1));

    assertThat(rig.follow(table).wordsAfter("5m")).containsExactly(EU + "CURED");
  }

  @Test
  void filesOfAnOlderSpecShareOneRequestWithAllOthers() {
    table.append(5);
    watch("").requestAfter("5m");
    table.table().updateSpec().addField("amount").commit();
    table.append("us", 5);

    assertThat(rig.follow(table).wordsAfter("5m"))
        .containsExactly(EU + "SUPERSEDED", "rewrite_data_files {} of 10 #1");
    table.append("asia", 5);
    assertThat(rig.follow(table).after("5m")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "masking: {allow: [owner]}"})
  void aTableOptsOutAndBackIn(String yaml) {
    table.append(5);
    watch(yaml).requestAfter("5m");

    table.set("bergwatch.maintenance.enabled", "false");
    assertThat(rig.follow(table).wordsAfter("30s")).containsExactly(EU + "OPTED_OUT");
    long checks = rig.trigger.checks();
    table.append(1);
    assertThat(rig.follow(table).after("7h")).isEmpty();
    assertThat(rig.trigger.checks()).isEqualTo(checks);

    table.unset("bergwatch.maintenance.enabled");
    assertThat(rig.follow(table).wordsAfter("5m")).containsExactly(EU + "of 6 #1");
  }

  @Test
  void aDropEndsTheRequestsAndTheState() {
    assertEnds(EventType.TABLE_DROPPED, new TableDropped(null), "TABLE_DROPPED");
  }

  @Test
  void soDoesARelease() {
    assertEnds(EventType.TABLE_RELEASED, new NoData(), "UNWATCHED");
  }

  @Test
  void soDoesARenameOutOfSight() {
    assertEnds(
        EventType.TABLE_RENAMED, new TableRenamed("db.old", false, null, null, null), "UNWATCHED");
  }

  @Test
  void aRenameRepeatsTheRequestWithTheNewName() {
    table.append(5);
    MaintenanceRequest first = watch("").requestAfter("5m");
    TestTable renamed = lake.rename(table.id().toString(), "db.renamed");
    TableRenamed rename = new TableRenamed(table.id().toString(), true, null, null, null);

    MaintenanceRequest second =
        rig.tell(renamed, EventType.TABLE_RENAMED, rename)
            .tell(renamed, EventType.TABLE_RENAMED, rename)
            .requestAfter("1s");

    assertThat(second).extracting("requestId", "attempt").containsExactly(first.requestId(), 2);
    assertThat(second.sql()).contains("'lake.db.renamed'");
  }

  @Test
  void pastTheCapTheBestAreRequestedFirstAndTheRestLater() {
    table.append("c", 5);
    List<DataFile> worst = table.append("a", 9);
    table.append("b", 7);
    assertThat(watch("maintenance: {max-open-requests: 2}").wordsAfter("5m"))
        .containsExactly(
            "rewrite_data_files {region=a} of 9 #1", "rewrite_data_files {region=b} of 7 #1");

    table.compact("a", worst);

    assertThat(rig.follow(table).wordsAfter("30s"))
        .containsExactly("rewrite_data_files {region=a} CURED");
    assertThat(rig.wordsAfter("5m")).containsExactly("rewrite_data_files {region=c} of 5 #1");
  }

  @Test
  void manySmallManifestsAreRequestedAndResolved() {
    Stream.of("a", "b").forEach(region -> table.append(region, 1));
    assertThat(watch("maintenance: {min-small-manifests: 3}").after("5m")).isEmpty();
    table.append("c", 1);
    assertThat(rig.follow(table).wordsAfter("5m"))
        .containsExactly("rewrite_manifests null of 3 #1");

    table.table().rewriteManifests().clusterBy(file -> 0).commit();

    assertThat(rig.follow(table).wordsAfter("30s")).containsExactly("rewrite_manifests null CURED");
  }

  @Test
  void aPileOfPositionDeletesIsRequestedThoughTheDataFileIsHealthy() {
    DataFile file = TestFiles.data(table.table(), "eu", 1_000_000, 512L << 20);
    TestTable.commit(table.table().newAppend(), List.of(file));
    table.addDeletes(
        Stream.generate(() -> TestFiles.positionDeletes(table.table(), file)).limit(6).toList());

    assertThat(watch("").wordsAfter("5m"))
        .containsExactly("rewrite_position_delete_files {region=eu} of 6 #1");
  }

  @Test
  void expiryIsRequestedOnceInACoolDownAndNeverWithoutGc() {
    table.set(TableProperties.MAX_SNAPSHOT_AGE_MS, "1");
    Stream.of("a", "b", "c").forEach(region -> table.append(region, 1));
    assertThat(watch("").wordsAfter("5m")).containsExactly("expire_snapshots null of 2 #1");

    table.expireSnapshots();
    table.append("d", 1);
    assertThat(rig.follow(table).wordsAfter("5m")).containsExactly("expire_snapshots null CURED");
    assertThat(rig.after("359m")).isEmpty();
    assertThat(rig.wordsAfter("1m")).containsExactly("expire_snapshots null of 1 #1");

    table.set(TableProperties.GC_ENABLED, "false");
    assertThat(rig.follow(table).wordsAfter("30s"))
        .containsExactly("expire_snapshots null OPTED_OUT");
    assertThat(rig.after("2d")).isEmpty();
  }

  @Test
  void anIdleTableIsLookedAtWhenASnapshotComesOfAge() {
    Stream.of("a", "b").forEach(region -> table.append(region, 1));
    watch("").after("5m");

    rig.after("119h");
    assertThat(rig.trigger.checks()).isOne();
    rig.after("1h");
    assertThat(rig.trigger.checks()).isEqualTo(2);
  }

  private void assertEnds(EventType type, EventData data, String reason) {
    table.append(5);
    watch("").requestAfter("5m");

    assertThat(rig.tell(table, type, data).tell(table, type, data).wordsAfter("7h"))
        .containsExactly(EU + reason);
    assertThat(rig.stored).isEmpty();
  }

  private Rig watch(String yaml) {
    rig = new Rig(lake, yaml);
    return rig.follow(table);
  }
}
