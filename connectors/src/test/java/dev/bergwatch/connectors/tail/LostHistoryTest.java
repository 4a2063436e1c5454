package dev.bergwatch.connectors.tail;

import static dev.bergwatch.model.event.EventType.FILE_ADDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.SnapshotCompleted;
import dev.bergwatch.model.event.SnapshotInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The right gap, then progress; and with {@code resync}, a whole mirror. */
class LostHistoryTest extends TailFixture {
  @Test
  void hopsBackPastTheLogWhileTheFilesExist() {
    orders.set(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "2");
    Follower follower = caughtUp(LATEST);
    IntStream.range(0, 9).forEach(value -> orders.set("a", "" + value));

    List<ChangeEvent> events = follower.poll();

    assertThat(dataOf(events, EventType.PROPERTY_CHANGED, PropertyChange.class))
        .extracting(PropertyChange::after)
        .containsExactly("0", "1", "2", "3", "4", "5", "6", "7", "8");
    assertThat(gaps(events)).isEmpty();
  }

  @Test
  void versionsDeletedAfterCommitAreOneGapAndCostNoFiles() {
    orders
        .table()
        .updateProperties()
        .set(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "1")
        .set(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true")
        .commit();
    Follower follower = caughtUp(MIRROR);
    IntStream.range(0, 5).forEach(commit -> orders.append(1));

    List<ChangeEvent> events = follower.poll();

    assertThat(gaps(events)).containsExactly("metadata_missing");
    assertThat(story(events))
        .filteredOn(line -> line.startsWith("version"))
        .containsExactly("version.completed coalesced", "version.completed");
    assertThat(paths(events, FILE_ADDED)).hasSize(5);
    assertMirrorIsWhole(follower);
  }

  @ParameterizedTest
  @ValueSource(strings = {"metadata_missing", "metadata_unreadable"})
  void aLostMiddleVersionIsMergedIntoTheNext(String reason) {
    Follower follower = caughtUp(LATEST);
    orders.set("a", "1");
    String middle = orders.metadataFile();
    orders.set("a", "2");
    if (reason.equals("metadata_missing")) {
      MetadataEdits.delete(middle);
    } else {
      MetadataEdits.truncate(middle);
    }
    assertThat(story(follower.poll()))
        .containsExactly(
            "gap.detected " + reason, "property.changed a null>2", "version.completed coalesced");
  }

  @Test
  void aMiddleVersionOverALimitIsNotCalledUnparsable() throws IOException {
    Follower follower = caughtUp(LATEST);
    orders.set("a", "1");
    String middle = orders.metadataFile();
    orders.set("a", "2");
    Files.writeString(TestTable.local(middle), "{\"a\":".repeat(501));
    assertThat(((Gap) follower.poll().get(0).data()).detail()).contains("over the limit");
  }

  @Test
  void theReportedVersionsOwnFileIsNotNeeded() {
    Follower follower = caughtUp(LATEST);
    String reported = orders.metadataFile();
    orders.set("a", "1");
    MetadataEdits.delete(reported);
    assertThat(story(follower.poll()))
        .containsExactly("property.changed a null>1", "version.completed");
  }

  @Test
  void snapshotsThatExpiredDuringAStopAreGapsAndTheLastIsStillRead() {
    orders.append(1);
    Follower follower = caughtUp(MIRROR);
    IntStream.range(0, 4).forEach(commit -> orders.append(1));
    List<DataFile> last = orders.append(1);
    orders.expireSnapshots();

    List<ChangeEvent> events = follower.poll();

    assertThat(gaps(events)).isNotEmpty().containsOnly("files_unavailable");
    assertThat(story(events)).filteredOn("snapshot.completed incomplete"::equals).hasSize(4);
    assertThat(paths(events, FILE_ADDED)).isEqualTo(TestTable.paths(last));
    assertThat(story(events)).endsWith("snapshot.removed", "version.completed");
    assertMirrorIsWhole(follower);
  }

  @Test
  void aTruncatedManifestIsAGapAndTheMirrorIsWholeOnceTheTableIs() throws IOException {
    orders.append(1);
    Follower follower = caughtUp(MIRROR);
    orders.append(3);
    Path manifest = TestTable.local(newestManifest());
    byte[] intact = Files.readAllBytes(manifest);
    Files.write(manifest, Arrays.copyOf(intact, intact.length - 20));

    assertThat(story(follower.poll()))
        .containsSubsequence(
            "snapshot.added",
            "gap.detected files_unavailable",
            "snapshot.completed incomplete",
            "snapshot.published incomplete",
            "inventory.completed incomplete",
            "version.completed");
    assertThat(follower.poll()).as("retries on the same version").isEmpty();

    Files.write(manifest, intact);
    orders.set("a", "1");
    follower.poll();
    assertMirrorIsWhole(follower);
  }

  @Test
  void aSnapshotThatNoVersionHoldsLosesNoFiles() {
    orders.append(1);
    long known = orders.snapshotId();
    Follower follower = caughtUp(LATEST);
    Transaction transaction = orders.table().newTransaction();
    TestTable.commit(transaction.newAppend(), orders.newFiles("eu", 1));
    long hidden = transaction.table().currentSnapshot().snapshotId();
    TestTable.commit(transaction.newAppend(), orders.newFiles("eu", 1));
    transaction
        .expireSnapshots()
        .expireSnapshotId(hidden)
        .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
        .commit();
    transaction.commitTransaction();

    assertThat(dataOf(follower.poll(), EventType.SNAPSHOT_COMPLETED, SnapshotCompleted.class))
        .containsExactly(new SnapshotCompleted("" + orders.snapshotId(), 2, 0, true, "" + known));
  }

  @Test
  void aSelfListingLogAndParentMinusOneGiveNoLoopNoRepeatAndNoGap() {
    List<String> versions = new ArrayList<>();
    for (int commit = 0; commit < 3; commit++) {
      orders.append(1);
      versions.add(orders.metadataFile());
    }
    for (String version : versions) {
      MetadataEdits.edit(
          version,
          root -> {
            root.withArray("/metadata-log")
                .addObject()
                .put("metadata-file", version)
                .set("timestamp-ms", root.get("last-updated-ms"));
            root.withObject("/snapshots/0").put("parent-snapshot-id", -1);
          });
    }
    List<ChangeEvent> events = follow(EARLIEST).poll();

    assertThat(story(events))
        .filteredOn(line -> line.matches("version.*|gap.*"))
        .containsOnly("version.completed")
        .hasSize(4);
    assertThat(paths(events, FILE_ADDED)).hasSize(3).doesNotHaveDuplicates();
    assertThat(
            dataOf(events, EventType.SNAPSHOT_ADDED, SnapshotInfo.class).get(0).parentSnapshotId())
        .isNull();
  }

  @Test
  void snapshotsComeParentsFirstWhateverTheArrayAndTheSequenceNumbersSay() {
    Follower follower = caughtUp(LATEST);
    Transaction transaction = orders.table().newTransaction();
    IntStream.range(0, 3)
        .forEach(commit -> TestTable.commit(transaction.newAppend(), orders.newFiles("eu", 1)));
    transaction.commitTransaction();
    List<Long> parentsFirst = List.copyOf(orders.snapshotIds());
    MetadataEdits.edit(
        orders.metadataFile(),
        root -> {
          ArrayNode snapshots = root.withArray("/snapshots");
          root.withObject("/snapshots/2").put("sequence-number", 0).put("timestamp-ms", 1);
          ObjectNode parentless =
              root.withObject("/snapshots/0")
                  .deepCopy()
                  .put("snapshot-id", 7)
                  .put("sequence-number", 0);
          snapshots.add(snapshots.remove(0)).insert(1, parentless);
        });

    assertThat(snapshots(follower.poll(), EventType.SNAPSHOT_ADDED))
        .hasSize(4)
        .contains(7L)
        .containsSubsequence(parentsFirst);
  }

  @Test
  void anUnreadableHeadAndFormatVersion4LeaveTheCursorInPlace() throws IOException {
    Follower follower = caughtUp(LATEST);
    orders.set("a", "1");
    String head = orders.metadataFile();
    byte[] intact = Files.readAllBytes(TestTable.local(head));

    MetadataEdits.edit(head, root -> root.put("format-version", 4));
    assertThatThrownBy(follower::poll).hasMessageContaining("format version 4");
    MetadataEdits.truncate(head);
    assertThatThrownBy(follower::poll).hasMessageContaining("not complete JSON");

    Files.write(TestTable.local(head), intact);
    assertThat(story(follower.poll()))
        .containsExactly("property.changed a null>1", "version.completed");
  }
}
