package dev.bergwatch.connectors.tail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.TableBaseline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;

class StartTest extends TailFixture {
  @Test
  void latestStartsAtTheHeadAsDiscoveredHoweverLateTheFirstRead() {
    orders.append(2);
    String discovered = orders.metadataFile();
    Follower follower = follow(LATEST);
    orders.set("a", "1");

    List<ChangeEvent> events = follower.poll();

    assertThat(story(events))
        .containsExactly(
            "table.discovered",
            "version.completed",
            "property.changed a null>1",
            "version.completed");
    assertThat(events.get(0).metadataFile()).isEqualTo(discovered);
    assertThat(events.get(0).data(TableBaseline.class).refs())
        .isEqualTo(Map.of("main", new TableBaseline.Ref("branch", "" + orders.snapshotId())));
    assertThat(follower.poll()).isEmpty();
  }

  @Test
  void inventoryListsLiveFilesWhoeverAddedThem() {
    List<DataFile> files = orders.append(3);
    orders.delete(files.subList(0, 1));
    orders.addDeletes(List.of(TestFiles.positionDeletes(orders.table(), files.get(1))));
    Follower follower = follow(MIRROR);

    assertThat(story(follower.poll()))
        .containsExactly(
            "table.discovered",
            "inventory.started",
            "file.existing",
            "file.existing",
            "file.existing",
            "inventory.completed",
            "version.completed");
    assertMirrorIsWhole(follower);
  }

  @Test
  void earliestAnnouncesTheSnapshotsOfTheOldestVersionLeft() {
    String first = orders.metadataFile();
    orders.append(1);
    MetadataEdits.delete(first);

    assertThat(story(follow(EARLIEST).poll()))
        .containsExactly(
            "table.discovered",
            "snapshot.added",
            "manifest.added",
            "file.added",
            "snapshot.completed",
            "partition.published",
            "snapshot.published",
            "version.completed");
  }

  @Test
  void aTimestampStartsAtTheVersionThatWasCurrentThen() {
    orders.set("a", "1");
    Instant then = Instant.ofEpochMilli(orders.metadata().lastUpdatedMillis());
    await()
        .pollDelay(Duration.ofMillis(2))
        .until(() -> System.currentTimeMillis() > then.toEpochMilli());
    orders.set("a", "2");

    assertThat(story(follow(LATEST.withStart(Start.at(then))).poll()))
        .containsExactly(
            "table.discovered", "version.completed", "property.changed a 1>2", "version.completed");
    assertThat(story(follow(LATEST.withStart(Start.at(then.plusSeconds(9999)))).poll()))
        .containsExactly("table.discovered", "version.completed");
    assertThat(story(follow(LATEST.withStart(Start.at(Instant.EPOCH))).poll()))
        .contains("property.changed a null>1")
        .noneMatch(line -> line.startsWith("gap"));
  }

  @Test
  void aStartThatCanNoLongerBeReachedIsAGap() {
    String first = orders.metadataFile();
    Follower discovered = follow(LATEST);
    orders.set("a", "1");
    MetadataEdits.delete(first);

    assertThat(
            List.of(
                discovered,
                follow(LATEST.withStart(Start.at(Instant.EPOCH))),
                new Follower(this::head, LATEST, true)))
        .allSatisfy(
            follower -> assertThat(gaps(follower.poll())).containsExactly("metadata_missing"));
  }

  @Test
  void aCreatedTableIsReadFromItsFirstVersionWhateverStartSays() {
    List<DataFile> files = orders.append(2);
    List<ChangeEvent> events = new Follower(this::head, LATEST, true).poll();

    assertThat(story(events)).startsWith("table.created", "version.completed");
    assertThat(paths(events, EventType.FILE_ADDED)).isEqualTo(TestTable.paths(files));
  }

  @Test
  void aCreatedTableUnderStartInventoryGetsItsInventory() {
    String first = orders.metadataFile();
    orders.append(1);
    orders.append(1);
    orders.expireSnapshots();
    MetadataLog.of(head()).versions().stream()
        .limit(3)
        .forEach(version -> MetadataEdits.delete(version.location()));
    Follower follower = new Follower(this::head, LATEST.withStart(Start.INVENTORY), true);

    assertThat(follower.poll().get(0).metadataFile()).isNotEqualTo(first);
    assertMirrorIsWhole(follower);
  }
}
