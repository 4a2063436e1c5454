package dev.bergwatch.connectors.tail;

import static dev.bergwatch.model.event.EventType.FILE_ADDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.SnapshotCompleted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Transaction;
import org.junit.jupiter.api.Test;

/** Restores in the middle of a version, after the world has changed. */
class RestoreTest extends TailFixture {
  @Test
  void insideAManifestNoFileIsSkippedOrRepeatedThoughTheTableHasMovedOn() {
    Follower follower = caughtUp(LATEST);
    List<DataFile> files = new ArrayList<>(orders.append(500));
    List<String> seen = new ArrayList<>(paths(follower.pollAtMost(137), FILE_ADDED));
    files.addAll(orders.append(1));
    seen.addAll(paths(follower.poll(), FILE_ADDED));

    assertThat(seen).isEqualTo(TestTable.paths(files));
  }

  @Test
  void aSnapshotThatExpiredHalfToldIsClosedWithAGapAndItsTrueCounts() {
    Follower follower = caughtUp(MIRROR);
    orders.append(3);
    String open = "" + orders.snapshotId();
    follower.pollThrough(FILE_ADDED);
    orders.append(1);
    orders.expireSnapshots();

    List<ChangeEvent> events = follower.poll();

    assertThat(events.get(0).data(Gap.class).snapshotId()).isEqualTo(open);
    assertThat(events.get(1).data()).isEqualTo(new SnapshotCompleted(open, 1, 0, false, null));
    assertMirrorIsWhole(follower);
  }

  /** Stops after each event of a version in turn, then loses that version's metadata file. */
  @Test
  void whereverAVersionIsLostItIsClosedAndNothingIsSaidTwice() throws IOException {
    orders.append(1);
    Follower follower = caughtUp(MIRROR);
    Transaction replace = orders.beginReplace();
    TestTable.commit(replace.newAppend(), orders.newFiles("eu", 2));
    TestTable.commit(replace.newAppend(), orders.newFiles("us", 1));
    replace.commitTransaction();
    orders.table().refresh();
    Path version = TestTable.local(orders.metadataFile());
    byte[] intact = Files.readAllBytes(version);
    orders.append(1);
    byte[] start = follower.checkpoint();
    List<Event> baseline = List.copyOf(follower.events());
    int length = follower.pollThrough(EventType.VERSION_COMPLETED).size();

    for (int stop = 1; stop < length; stop++) {
      Files.write(version, intact);
      follower.restore(start);
      follower.events().retainAll(baseline);
      List<ChangeEvent> events = new ArrayList<>(follower.pollAtMost(stop));
      Files.delete(version);
      events.addAll(follower.poll());

      assertThat(snapshots(events, EventType.SNAPSHOT_ADDED))
          .as("stop %d", stop)
          .hasSize(3)
          .doesNotHaveDuplicates();
      assertThat(snapshots(events, EventType.SNAPSHOT_PUBLISHED))
          .as("stop %d", stop)
          .isEqualTo(snapshots(events, EventType.SNAPSHOT_ADDED));
      assertThat(story(events))
          .as("stop %d", stop)
          .filteredOn(line -> line.startsWith("snapshot.completed"))
          .hasSize(3);
      assertThat(story(events))
          .as("stop %d", stop)
          .filteredOn(line -> line.startsWith("version.completed"))
          .hasSize(2);
      assertMirrorIsWhole(follower);
    }
  }

  @Test
  void aTableDroppedInsideASnapshotHasItClosed() {
    Follower follower = caughtUp(LATEST);
    orders.append(3);
    follower.pollThrough(FILE_ADDED);
    assertThat(story(follower.finishDropped()))
        .startsWith("gap.detected files_unavailable", "snapshot.completed incomplete");
  }

  @Test
  void fileEventsSwitchedOffInsideASnapshotAreAGap() {
    Follower follower = caughtUp(LATEST);
    orders.append(3);
    follower.pollThrough(FILE_ADDED);
    follower.restartWith(LATEST.withFiles(FileDetail.NONE));
    assertThat(story(follower.poll()))
        .startsWith("gap.detected files_unavailable", "snapshot.completed incomplete");
  }

  @Test
  void anInventoryWhoseDeliveryIsInDoubtIsSentAgain() {
    orders.append(3);
    Follower follower = follow(MIRROR);
    follower.pollThrough(EventType.FILE_EXISTING);
    follower.distrust();
    assertThat(story(follower.poll()))
        .containsSubsequence(
            "inventory.completed incomplete", "inventory.started", "inventory.completed");

    follower.distrust();
    assertThat(story(follower.poll()))
        .containsExactly(
            "inventory.started",
            "file.existing",
            "file.existing",
            "file.existing",
            "inventory.completed");
    assertMirrorIsWhole(follower);
  }
}
