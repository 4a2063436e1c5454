package dev.bergwatch.connectors.tail;

import static dev.bergwatch.model.event.EventType.PARTITION_PUBLISHED;
import static dev.bergwatch.model.event.EventType.SNAPSHOT_ADDED;
import static dev.bergwatch.model.event.EventType.SNAPSHOT_PUBLISHED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.PartitionPublished;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.Writer;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Transaction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a version says, in which order, and when a snapshot counts as published. */
class PublicationTest extends TailFixture {
  @Test
  void oneVersionsEventsComeInTheDocumentedOrder() {
    orders.append(1);
    Follower follower = caughtUp(LATEST);
    Transaction all = orders.table().newTransaction();
    TestTable.commit(all.newAppend(), orders.newFiles("eu", 1));
    all.expireSnapshots()
        .expireSnapshotId(orders.snapshotId())
        .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
        .commit();
    all.replaceSortOrder().asc("id").commit();
    all.updateSpec().removeField("region").commit();
    all.updateSchema().deleteColumn("amount").commit();
    all.updateProperties().set("a", "1").set("format-version", "3").commit();
    all.commitTransaction();

    assertThat(story(follower.poll()))
        .containsExactly(
            "table.changed",
            "property.changed a null>1",
            "schema.changed",
            "partition_spec.changed",
            "sort_order.changed",
            "snapshot.added",
            "manifest.added",
            "file.added",
            "snapshot.completed",
            "partition.published",
            "snapshot.published",
            "ref.changed main advanced",
            "snapshot.removed",
            "version.completed");
  }

  @Test
  void aPropertySetAndUnsetBetweenTwoPollsGivesTwoEvents() {
    Follower follower = caughtUp(LATEST);
    orders.set("a", "1");
    orders.unset("a");
    assertThat(story(follower.poll()))
        .containsExactly(
            "property.changed a null>1",
            "version.completed",
            "property.changed a 1>null",
            "version.completed");
  }

  @Test
  void aBranchIsPublishedWhenMainReachesItAndNeverAgain() {
    orders.append(1);
    long base = orders.snapshotId();
    Follower follower = caughtUp(MIRROR);
    orders.appendTo("audit", 1);
    orders.appendTo("audit", 1);
    List<ChangeEvent> onBranch = follower.poll();
    assertThat(dataOf(onBranch, SNAPSHOT_ADDED, SnapshotInfo.class))
        .extracting(SnapshotInfo::branches)
        .containsOnly(List.of("audit"));
    assertThat(story(onBranch)).noneMatch(line -> line.contains("published"));

    orders.table().manageSnapshots().fastForwardBranch("main", "audit").commit();
    List<ChangeEvent> forwarded = follower.poll();
    assertThat(story(forwarded))
        .containsExactly(
            "partition.published",
            "snapshot.published",
            "partition.published",
            "snapshot.published",
            "ref.changed main advanced",
            "version.completed");
    assertThat(snapshots(forwarded, SNAPSHOT_PUBLISHED))
        .isEqualTo(snapshots(onBranch, SNAPSHOT_ADDED));

    orders.rollBackTo(base);
    orders.table().manageSnapshots().fastForwardBranch("main", "audit").commit();
    assertThat(story(follower.poll()))
        .contains("ref.changed main rolled_back", "ref.changed main advanced")
        .noneMatch(line -> line.startsWith("snapshot."));
    assertMirrorIsWhole(follower);
  }

  @Test
  void aStagedWriteThatIsCherryPickedIsPublishedAsItsCopy() {
    orders.append(1);
    Follower follower = caughtUp(MIRROR);
    long staged = orders.stage(2);
    assertThat(dataOf(follower.poll(), SNAPSHOT_ADDED, SnapshotInfo.class).get(0).branches())
        .isEmpty();
    orders.append(1);
    follower.poll();

    orders.table().manageSnapshots().cherrypick(staged).commit();
    assertThat(snapshots(follower.poll(), SNAPSHOT_PUBLISHED))
        .containsExactly(orders.snapshotId())
        .doesNotContain(staged);
    assertMirrorIsWhole(follower);
  }

  @Test
  void aStagedWriteWhoseFilesAreLostByItsPublicationIsAGap() {
    orders.append(1);
    long staged = orders.stage(1);
    Follower follower = caughtUp(LATEST);
    orders.table().manageSnapshots().cherrypick(staged).commit();
    MetadataEdits.delete(newestManifest());

    assertThat(story(follower.poll()))
        .containsExactly(
            "gap.detected files_unavailable",
            "snapshot.published incomplete",
            "ref.changed main advanced",
            "version.completed");
  }

  @ParameterizedTest
  @EnumSource(names = {"EVENTS", "TOTALS"})
  void partitionTotalsKeepDataAndDeletesApart(FileDetail detail) {
    DataFile old = orders.append("us", 1).get(0);
    Follower follower = caughtUp(LATEST.withFiles(detail));
    List<DataFile> eu = orders.newFiles("eu", 2);
    orders
        .table()
        .newRowDelta()
        .validateFromSnapshot(orders.snapshotId())
        .addRows(eu.get(0))
        .addRows(eu.get(1))
        .removeRows(old)
        .addDeletes(TestFiles.equalityDeletes(orders.table(), eu.get(0)))
        .commit();

    List<ChangeEvent> events = follower.poll();

    String id = "" + orders.snapshotId();
    assertThat(dataOf(events, PARTITION_PUBLISHED, PartitionPublished.class))
        .containsExactlyInAnyOrder(
            new PartitionPublished(
                id,
                "overwrite",
                0,
                Map.of("region", "eu"),
                2,
                20,
                2000,
                0,
                0,
                0,
                1,
                1,
                100,
                0,
                0,
                0),
            new PartitionPublished(
                id,
                "overwrite",
                0,
                Map.of("region", "us"),
                0,
                0,
                0,
                1,
                10,
                1000,
                0,
                0,
                0,
                0,
                0,
                0));
    assertThat(events.stream().anyMatch(event -> event.type().fileLevel()))
        .isEqualTo(detail == FileDetail.EVENTS);
  }

  @Test
  void withoutFilesNoManifestIsNeeded() {
    Follower follower = caughtUp(MIRROR.withFiles(FileDetail.NONE));
    orders.append(1);
    MetadataEdits.delete(orders.table().currentSnapshot().manifestListLocation());
    assertThat(story(follower.poll()))
        .containsExactly(
            "snapshot.added",
            "snapshot.completed",
            "snapshot.published incomplete",
            "ref.changed main created",
            "version.completed");
  }

  @Test
  void replaceTableMovesOrRemovesMainWithoutFileRemovals() {
    orders.append(2);
    Follower follower = caughtUp(MIRROR);
    orders.replace(1);
    assertThat(story(follower.poll()))
        .containsSequence("ref.changed main moved", "inventory.started")
        .doesNotContain("file.removed");
    assertMirrorIsWhole(follower);

    orders.replace(0);
    assertThat(story(follower.poll()))
        .containsExactly(
            "ref.changed main removed",
            "inventory.started",
            "inventory.completed",
            "version.completed");
  }

  @Test
  void newRetentionUpdatesARef() {
    orders.append(1);
    Follower follower = caughtUp(MIRROR);
    orders.table().manageSnapshots().setMinSnapshotsToKeep("main", 5).commit();
    assertThat(story(follower.poll()))
        .containsExactly("ref.changed main updated", "version.completed");
  }

  @Test
  void secretsReachNeitherEventsNorTheCursor() {
    orders.set("s3.secret-access-key", "canary-1");
    Follower follower = caughtUp(LATEST);
    orders.set("s3.secret-access-key", "canary-2");
    TestTable.commit(
        orders.table().newAppend().set("api-key", "canary-3").set("spark.app.id", "app-7"),
        orders.newFiles("eu", 1));

    List<ChangeEvent> events = follower.pollThrough(SNAPSHOT_PUBLISHED);

    assertThat(story(events)).contains("property.changed s3.secret-access-key ***>***");
    assertThat(dataOf(events, SNAPSHOT_ADDED, SnapshotInfo.class).get(0).writer())
        .isEqualTo(new Writer("spark", null, "app-7", null, null, null));
    assertThat(follower.events() + " " + Follower.read(follower.checkpoint()))
        .contains("api-key")
        .doesNotContain("canary");
  }
}
