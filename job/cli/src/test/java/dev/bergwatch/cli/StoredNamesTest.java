package dev.bergwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.scan.RewriteRules;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Position;
import dev.bergwatch.connectors.tail.VersionTransition;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceResolution;
import dev.bergwatch.model.event.StatisticsChange;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Names and texts that savepoints hold, or that go into ids and stored hashes. A rename compiles,
 * and breaks an upgrade: when one of these fails, change the code back.
 */
class StoredNamesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "dev.bergwatch.job.maintenance.LedgerSerializer$Stored",
        "dev.bergwatch.connectors.api.ChangeEventSerializer$Snapshot",
        "dev.bergwatch.connectors.api.IcebergChanges",
        "dev.bergwatch.model.event.Event",
        "dev.bergwatch.model.event.EventType",
        "dev.bergwatch.job.cluster.ClusterJob"
      })
  void classesThatSavepointsOrUsersNameStayWhereTheyAre(String name) throws Exception {
    assertThat(Class.forName(name)).isPublic();
  }

  @Test
  void anEventKeepsTheComponentsThatFlinkStores() {
    assertThat(Event.class.getRecordComponents())
        .extracting(component -> component.getType().getSimpleName() + " " + component.getName())
        .containsExactly(
            "String tableId", "String key", "EventType type", "String id", "byte[] json");
  }

  @Test
  void constantsAreStoredByName() {
    assertThat(names(EventType.values()))
        .contains(
            words(
                """
                TABLE_DISCOVERED TABLE_CREATED TABLE_RENAMED TABLE_DROPPED GAP_DETECTED TABLE_CHANGED
                PROPERTY_CHANGED SCHEMA_CHANGED PARTITION_SPEC_CHANGED SORT_ORDER_CHANGED
                SNAPSHOT_ADDED MANIFEST_ADDED FILE_ADDED FILE_REMOVED SNAPSHOT_COMPLETED
                PARTITION_PUBLISHED SNAPSHOT_PUBLISHED REF_CHANGED INVENTORY_STARTED FILE_EXISTING
                INVENTORY_COMPLETED SNAPSHOT_REMOVED STATISTICS_CHANGED VERSION_COMPLETED
                TABLE_FAILED TABLE_RECOVERED HEARTBEAT ALERT_RAISED ALERT_RESOLVED
                MAINTENANCE_REQUESTED MAINTENANCE_RESOLVED FILE_INSPECTED TABLE_CURRENT
                TABLE_RELEASED"""));
    assertThat(names(MaintenanceAction.values()))
        .contains(
            words(
                "REWRITE_DATA_FILES REWRITE_POSITION_DELETE_FILES REWRITE_MANIFESTS EXPIRE_SNAPSHOTS"));
    assertThat(names(MaintenanceResolution.Reason.values()))
        .contains(words("CURED NO_GAIN SUPERSEDED OPTED_OUT TABLE_DROPPED UNWATCHED"));
    assertThat(names(EventType.values()))
        .contains("COMMAND_TAKEN", "COMMAND_COMPLETED", "ALERT_DESCRIBED")
        .contains(
            words(
                """
  VIEW_DISCOVERED VIEW_CREATED VIEW_CHANGED VIEW_RENAMED VIEW_DROPPED VIEW_FAILED VIEW_RECOVERED
  VIEW_DESCRIBED VIEW_RESOLVED FAILURE_DESCRIBED"""));
    assertThat(names(MaintenanceRequest.Reason.values()))
        .contains(
            words(
                "SMALL_FILES LARGE_FILES DELETE_FILES DELETE_RATIO OLD_SPEC SMALL_MANIFESTS PAST_RETENTION DANGLING_DELETES"));
    assertThat(names(StatisticsChange.Kind.values())).contains("TABLE", "PARTITION");
    assertThat(names(Cursor.InventoryDue.values())).contains("NO", "NOW", "WITH_NEXT_VERSION");
    assertThat(names(VersionTransition.Kind.values()))
        .contains(
            words(
                """
                BASELINE FULL_BASELINE NEXT AFTER_MISSING AFTER_UNREADABLE UNLOGGED REWRITTEN RESYNC
                CUT_SHORT"""));
  }

  @Test
  void theOrderOfStagesIsTheOrderOfEvents() {
    assertThat(names(Position.Stage.values()))
        .containsSubsequence(
            words(
                """
                DEFINITION SNAPSHOT_ADDED FILES SNAPSHOT_COMPLETED PARTITIONS SNAPSHOT_PUBLISHED REFS
                INVENTORY_STARTED INVENTORY INVENTORY_COMPLETED REMOVALS"""));
  }

  @Test
  void textsThatAreHashedStayAsTheyAre() {
    assertThat(new VersionRef("v1.metadata.json", 7))
        .hasToString("VersionRef[location=v1.metadata.json, lastUpdatedMs=7]");
    assertThat(new Glob("lake.*")).hasToString("lake.*");
    assertThat(new RewriteRules(null, 5, 50, 0.3))
        .hasToString(
            "RewriteRules[targetFileSizeBytes=null, minInputFiles=5, deleteFileThreshold=50, deleteRatioThreshold=0.3]");
    assertThat(Masking.DEFAULT)
        .hasToString(
            "Masking[enabled=true, patterns=[], allow=null, columns=[], hidesPartitions=false, hidesPaths=false]");
  }

  @Test
  void hashesStayAsTheyAre() {
    assertThat(Fingerprint.of("a", null, 1)).hasToString("77c2078814240ae33055f077258c87f3");
    assertThat(new TableName("lake", List.of("db", "t")).tableId("uuid", 1))
        .isEqualTo("e6b4e9d1471d435a65bf4be636fac625");
    assertThat(new VersionRef("s3://b/v1.metadata.json", 7).identity())
        .isEqualTo(-2277513367314944558L);
  }

  private static List<String> names(Enum<?>[] constants) {
    return Stream.of(constants).map(Enum::name).toList();
  }

  private static String[] words(String text) {
    return text.split("\\s+");
  }
}
