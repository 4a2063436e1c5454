package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.FileInspection;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.TableChange;
import dev.bergwatch.model.event.TableDropped;
import dev.bergwatch.model.event.TableRenamed;
import dev.bergwatch.model.event.VersionCompleted;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuiltInRulesTest extends LakeTest {
  private static final FieldChange DROPPED =
      new FieldChange(FieldChange.Kind.DROPPED, 3, "amount", "int", null, true);

  @Test
  void ordinaryWorkRaisesNothing() {
    Watched watched = watch("");
    List<DataFile> files = orders.append(6);
    orders.delete(files.subList(0, 2));
    orders.compact("eu", files.subList(2, 6));
    orders.appendTo("audit", 1);
    orders.stage(1);
    orders.table().manageSnapshots().removeBranch("audit").commit();
    orders
        .table()
        .updateSchema()
        .addColumn("note", Types.StringType.get())
        .updateColumn("amount", Types.LongType.get())
        .commit();
    orders.set("comment", "Orders");
    orders.set("write.target-file-size-bytes", "1000");
    assertThat(watched.poll()).isEmpty();
    orders.expireSnapshots();
    assertThat(watched.poll()).isEmpty();
  }

  @Test
  void turningOffGarbageCollectionNamesItsCauseAndBothValues() {
    orders.set("gc.enabled", "true");
    Watched watched = watch("");
    orders.set("gc.enabled", "false");

    Alert alert = watched.poll().get(0);
    assertThat(alert)
        .extracting(
            Alert::rule,
            Alert::message,
            Alert::before,
            Alert::after,
            Alert::causeType,
            Alert::historical)
        .containsExactly(
            "sensitive-property",
            "gc.enabled changed from true to false",
            "true",
            "false",
            "bergwatch.property.changed",
            false);
    assertThat(alert.causeId()).hasSize(32);
    assertThat(watched.last().key()).isEqualTo("lake.sales.orders");
  }

  @Test
  void aMaskedValueStaysMasked() {
    Watched watched = watch("");
    orders.set("encryption.kms.secret", "canary");
    assertThat(watched.poll()).extracting(Alert::after).containsExactly("***");
    assertThat(watched.last().toString()).doesNotContain("canary");
    assertThat(watched.state.properties).containsEntry("encryption.kms.secret", "***");
  }

  @Test
  void changesOfDefinition() {
    Watched watched = watch("");
    orders.set("format-version", "3");
    orders.table().updateSchema().renameColumn("amount", "total").commit();
    orders.table().updateSchema().deleteColumn("total").commit();
    assertThat(watched.poll())
        .extracting(Alert::rule, Alert::message)
        .containsExactly(
            tuple("format-upgrade", "The format version changed from 2 to 3"),
            tuple("breaking-schema", "Breaking schema change: amount renamed to total"),
            tuple("breaking-schema", "Breaking schema change: total dropped"));
    assertThat(
            watched.notice(
                EventType.TABLE_CHANGED,
                new TableChange(
                    "location", TextNode.valueOf("s3://a"), TextNode.valueOf("s3://b"))))
        .extracting(Alert::rule, Alert::after)
        .containsExactly(tuple("location-changed", "s3://b"));
  }

  @Test
  void mainRolledBackReplacedOrRemoved() {
    orders.append(1);
    long first = orders.snapshotId();
    orders.append(1);
    Watched watched = watch("fold-window: 0s");
    orders.rollBackTo(first);
    orders.replace(1);
    orders.replace(0);
    assertThat(watched.poll())
        .extracting(alert -> alert.message().replaceAll("[\\d:;].*", "").strip(), Alert::severity)
        .containsExactly(
            tuple("main was rolled back from snapshot", "critical"),
                tuple("main was replaced", "warning"),
            tuple("main was removed", "critical"), tuple("Version v", "critical"));
  }

  @Test
  void goingBackToBeforeARebuildIsARollbackAndNoRepeatOfIt() {
    orders.append(1);
    long first = orders.snapshotId();
    Watched watched = watch("");
    orders.replace(1);
    orders.table().manageSnapshots().setCurrentSnapshot(first).commit();
    assertThat(watched.poll()).extracting(Alert::severity).containsExactly("warning", "critical");
  }

  @ParameterizedTest
  @CsvSource({
    "history.expire.max-snapshot-age-ms, 604800000, 60000, critical",
    "history.expire.max-snapshot-age-ms, 604800000, 2592000000, info",
    "history.expire.max-snapshot-age-ms, 604800000, , critical",
    "history.expire.max-snapshot-age-ms, 60000, , info",
    "history.expire.max-snapshot-age-ms, 60000, soon, critical",
    "history.expire.max-ref-age-ms, , 2592000000, critical",
    "history.expire.min-snapshots-to-keep, , 10, info",
    "write.metadata.previous-versions-max, , 10, critical",
    "write.metadata.delete-after-commit.enabled, true, false, info",
    "gc.enabled, , true, info",
    "gc.enabled, false, true, critical"
  })
  void onlyAChangeThatCanLoseSomethingHasTheRulesSeverity(
      String key, String before, String after, String severity) {
    Watched watched = watch("built-in: {sensitive-property: {severity: critical}}");
    PropertyChange change =
        new PropertyChange(key, PropertyChange.Kind.UPDATED, before, after, false);
    assertThat(watched.notice(EventType.PROPERTY_CHANGED, change))
        .extracting(Alert::severity)
        .containsExactly(severity);
  }

  @Test
  void aBranchsOwnRetentionIsComparedWithWhatItInherited() {
    orders.append(1);
    orders.set("history.expire.min-snapshots-to-keep", "10");
    Watched watched = watch("");
    orders
        .table()
        .manageSnapshots()
        .createTag("monthly", orders.snapshotId())
        .setMaxRefAgeMs("monthly", 1000)
        .commit();
    orders.table().manageSnapshots().setMinSnapshotsToKeep("main", 2).commit();
    orders.table().manageSnapshots().setMinSnapshotsToKeep("main", 20).commit();
    orders.append(1);
    assertThat(watched.poll())
        .extracting(Alert::message, Alert::severity)
        .containsExactly(
            tuple("On the branch main, min-snapshots-to-keep changed from 10 to 2", "warning"),
            tuple("On the branch main, min-snapshots-to-keep changed from 2 to 20", "info"));
  }

  @Test
  void theFirstOverrideThatMatchesGivesTheSeverity() {
    Watched watched =
        watch(
            """
        labels: [owner, cost.center, api-key]
        built-in:
          format-upgrade:
            severity: info
            runbook: https://wiki.example.com/upgrades
            overrides:
              - {tables: "lake.hr.*", severity: info}
              - {tables: "lake.sales.*", severity: critical}
              - {tables: "*.orders", severity: warning}
        """);
    orders.table().updateProperties().set("cost.center", "42").set("api-key", "canary").commit();
    orders.set("format-version", "3");
    assertThat(watched.poll())
        .extracting(Alert::severity, Alert::labels, Alert::runbook)
        .containsExactly(
            tuple("critical", Map.of("cost_center", "42"), "https://wiki.example.com/upgrades"));
  }

  @Test
  void aMoveAcrossLostHistoryIsOnlyAGapAndARoutineGapIsNothing() {
    Watched watched = watch("");
    RefChange moved = new RefChange("main", "branch", "1", "2", RefChange.Kind.MOVED, null, null);
    assertThat(
            watched.notice(
                EventType.GAP_DETECTED, new Gap(Gap.Reason.METADATA_MISSING, null, "no log", true)))
        .isEmpty();
    assertThat(watched.notice(EventType.REF_CHANGED, moved)).isEmpty();
    assertThat(watched.notice(EventType.GAP_DETECTED, Gap.of(Gap.Reason.METADATA_MISSING, "gone")))
        .extracting(Alert::rule)
        .containsExactly("gap");
    watched.notice(EventType.VERSION_COMPLETED, new VersionCompleted(null, "2", true, null));
    assertThat(watched.notice(EventType.REF_CHANGED, moved))
        .extracting(Alert::rule)
        .containsExactly("main-rewritten");
  }

  @Test
  void aDropAlertsUnlessItEndsASwap() {
    assertThat(watch("").notice(EventType.TABLE_DROPPED, new TableDropped(null)))
        .extracting(Alert::rule)
        .containsExactly("table-dropped");

    Watched swapped = watch("");
    assertThat(
            swapped.notice(
                EventType.TABLE_RENAMED,
                new TableRenamed("sales.t", true, "old", List.of(), false)))
        .isEmpty();
    assertThat(swapped.notice(EventType.TABLE_DROPPED, new TableDropped("new"))).isEmpty();
  }

  @Test
  void aTakeoverThatBreaksTheSchemaAlerts() {
    assertThat(
            watch("")
                .notice(
                    EventType.TABLE_RENAMED,
                    new TableRenamed("sales.tmp", true, "old", List.of(DROPPED), true)))
        .singleElement()
        .extracting(Alert::message)
        .asString()
        .contains("took over", "amount dropped");
  }

  @Test
  void aFaultyFileAlerts() {
    Event inspected =
        new EventScope("id", "lake", "sales.orders", null, null, 1, "")
            .event(
                EventType.FILE_INSPECTED,
                EventJson.mapper()
                    .convertValue(
                        Map.of(
                            "path",
                            "s3://b/f",
                            "findings",
                            List.of(Map.of("code", "file_missing", "message", "It is gone"))),
                        FileInspection.class));
    assertThat(watch("").accept(inspected))
        .extracting(Alert::rule, Alert::item, Alert::message)
        .containsExactly(tuple("file-mismatch", "file_missing", "s3://b/f: It is gone"));
  }

  @Test
  void eachCanBeSwitchedOffScopedOrGivenASeverity() {
    Watched watched =
        watch(
            """
        built-in:
          format-upgrade: false
          breaking-schema: {exclude: "lake.sales.*"}
          sensitive-property: {severity: critical, tables: "lake.sales.*"}
        """);
    orders.set("format-version", "3");
    orders.table().updateSchema().deleteColumn("amount").commit();
    orders.set("write.delete.mode", "merge-on-read");
    assertThat(watched.poll())
        .extracting(Alert::rule, Alert::severity)
        .containsExactly(tuple("sensitive-property", "critical"));
  }

  @Test
  void historyIsMarkedAndDoesNotSwallowThePresent() {
    orders.set("gc.enabled", "false");
    orders.unset("gc.enabled");
    Watched watched = new Watched(lake, orders, Start.EARLIEST, "");
    orders.set("gc.enabled", "false");
    assertThat(watched.poll())
        .extracting(Alert::after, Alert::historical)
        .containsExactly(tuple("false", true), tuple(null, true), tuple("false", false));
  }

  @Test
  void aPointerThatMovesBackIntoHistoryIsNews() {
    Watched watched = new Watched(lake, orders, Start.EARLIEST, "");
    watched.poll();
    Event gap =
        new EventScope("id", "lake", "sales.orders", null, null, 1, "")
            .event(EventType.GAP_DETECTED, Gap.of(Gap.Reason.HISTORY_REWRITTEN, "back"));
    assertThat(watched.accept(gap)).extracting(Alert::historical).containsExactly(false);
  }
}
