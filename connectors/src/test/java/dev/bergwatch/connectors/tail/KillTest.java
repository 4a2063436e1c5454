package dev.bergwatch.connectors.tail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SnapshotRef;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Kills after events went out, when what they came from is lost before it is read again. */
class KillTest extends TailFixture {
  private Follower follower;
  private List<DataFile> first;

  @BeforeEach
  void checkpointAMirror() {
    first = orders.append(2);
    follower = caughtUp(MIRROR);
    follower.checkpoint();
  }

  @Test
  void withoutALossTheSameEventsAreRepeatedAndNoInventoryFollows() {
    orders.append(1);
    List<ChangeEvent> sent = follower.poll();
    follower.kill();

    assertThat(follower.poll()).isEqualTo(sent);
  }

  @Test
  void withoutAKillACoalescedVersionNeedsNoInventory() {
    orders.append(1);
    String lost = orders.metadataFile();
    orders.append(1);
    MetadataEdits.delete(lost);

    assertThat(story(follower.poll())).doesNotContain("inventory.started");
    assertMirrorIsExact();
  }

  @Test
  void theInventoryComesAfterAllRepeatsThoughAnotherKillIntervenes() {
    orders.append(1);
    String lost = orders.metadataFile();
    orders.append(1);
    orders.append(1);
    follower.poll();
    follower.kill();
    MetadataEdits.delete(lost);
    follower.pollThrough(EventType.VERSION_COMPLETED);
    follower.checkpoint();
    follower.kill();

    assertThat(story(follower.poll()))
        .containsSubsequence("version.completed", "inventory.started")
        .endsWith("inventory.completed");
    assertMirrorIsExact();
  }

  @Test
  void removalsThatAreReadFromOtherManifestsTheSecondTimeAreFollowedByAnInventory() {
    String baseList = orders.table().currentSnapshot().manifestListLocation();
    orders.delete(first.subList(0, 1));
    follower.poll();
    follower.kill();
    MetadataEdits.delete(baseList);

    assertThat(story(follower.poll())).contains("file.removed").endsWith("inventory.completed");
    assertMirrorIsExact();
  }

  @Test
  void aBranchWhoseBufferIsInDoubtBringsAnInventoryWhenItIsPublished() {
    orders.appendTo("audit", 1);
    String lost = orders.metadataFile();
    orders.set("a", "1");
    follower.poll();
    follower.kill();
    MetadataEdits.delete(lost);
    follower.poll();
    orders.table().manageSnapshots().fastForwardBranch(SnapshotRef.MAIN_BRANCH, "audit").commit();

    assertThat(story(follower.poll())).contains("inventory.completed");
    assertMirrorIsExact();
  }

  @Test
  void aVersionThatWasSentButIsInNoLogDoesNotDoubleTheNext() {
    orders.set("a", "1");
    follower.poll();
    orders.append(1);
    String head = orders.metadataFile();
    // As ClickHouse does: the head is logged, and the change of definition before it is not.
    MetadataEdits.edit(head, root -> root.withObject("/metadata-log/2").put("metadata-file", head));
    assertThat(gaps(follower.poll())).isEmpty();
    follower.kill();

    assertThat(story(follower.poll())).contains("file.added", "version.completed");
    assertMirrorIsExact();
  }

  private void assertMirrorIsExact() {
    assertThat(FileMirror.of(follower.events()).files())
        .containsExactlyInAnyOrderElementsOf(
            TestTable.paths(orders.liveFiles(orders.snapshotId())));
  }
}
