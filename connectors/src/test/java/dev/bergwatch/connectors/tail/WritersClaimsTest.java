package dev.bergwatch.connectors.tail;

import static dev.bergwatch.model.event.EventType.FILE_ADDED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs, clocks and parents that are stale, absent or wrong. */
class WritersClaimsTest extends TailFixture {
  private static final long DAY_MS = 86_400_000;

  /** ClickHouse logs no version of an ALTER TABLE. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aVersionLeftOutOfTheLogIsNoFork(boolean joinedAtIt) {
    orders.append(1);
    Follower follower = caughtUp(LATEST);
    addColumn("note");
    String first = orders.metadataFile();
    follower = joinedAtIt ? follow(LATEST) : follower;
    follower.poll();

    addColumn("more");
    String second = orders.metadataFile();
    editHead(root -> unlog(root, first));
    assertThat(story(follower.poll()))
        .containsExactly("schema.changed", "version.completed coalesced");

    List<DataFile> files = orders.append(1);
    editHead(root -> unlog(root, first, second));
    List<ChangeEvent> events = follower.poll();
    assertThat(paths(events, FILE_ADDED)).isEqualTo(TestTable.paths(files));
    assertThat(story(events)).startsWith("snapshot.added").contains("ref.changed main advanced");
  }

  @Test
  void aForkByAWriterWithoutALogIsRewrittenHistory() {
    orders.append(1);
    String base = orders.metadataFile();
    orders.append(1);
    Follower follower = caughtUp(MIRROR);
    orders = lake.repoint("sales.orders", base);
    orders.append(1);
    orders.append(1);
    editHead(root -> root.remove("metadata-log"));

    assertThat(gaps(follower.pollPastDoubt())).containsExactly("history_rewritten");
    assertMirrorIsWhole(follower);
  }

  @Test
  void aLogThatHasStoppedGrowingIsNoForkWhileTheSnapshotsGoOn() {
    String first = orders.metadataFile();
    Follower follower = caughtUp(MIRROR);
    List<Runnable> commits =
        List.of(
            () -> orders.append(1),
            () -> orders.set("a", "1"),
            () -> orders.append(1),
            () -> orders.unset("a"),
            () -> orders.rollBackTo(orders.table().currentSnapshot().parentId()));
    for (Runnable commit : commits) {
      commit.run();
      editHead(
          root ->
              root.withArray("/metadata-log")
                  .removeIf(entry -> !entry.get("metadata-file").asText().equals(first)));
      assertThat(story(follower.poll())).isNotEmpty().noneMatch(line -> line.startsWith("gap"));
    }
    assertMirrorIsWhole(follower);
  }

  @ParameterizedTest
  @ValueSource(strings = {"set", "unset", "column", "tag", "roll back", "expire", "stage"})
  void aForkThatAbandonsAnyChangeIsRewrittenHistory(String change) {
    orders.set("a", "1");
    orders.append(1);
    long older = orders.snapshotId();
    orders.append(1);
    String base = orders.metadataFile();
    Follower follower = caughtUp(LATEST.withFiles(FileDetail.NONE));
    switch (change) {
      case "set" -> orders.set("a", "2");
      case "unset" -> orders.unset("a");
      case "column" -> addColumn("note");
      case "tag" -> orders.table().manageSnapshots().createTag("t", older).commit();
      case "roll back" -> orders.rollBackTo(older);
      case "expire" -> orders.expireSnapshots();
      default -> orders.stage(1);
    }
    follower.poll();
    orders = lake.repoint("sales.orders", base);
    orders.append(1);

    assertThat(gaps(follower.pollPastDoubt())).containsExactly("history_rewritten");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClockThatIsBehindIsNoForkWhereTheLogDoesNotReach(boolean reportedFileDeleted) {
    orders.append(1);
    String reported = orders.metadataFile();
    Follower follower = caughtUp(LATEST);
    List<DataFile> files = orders.append(1);
    editHead(root -> withoutLogsAt(root, root.get("last-updated-ms").asLong() - DAY_MS));
    if (reportedFileDeleted) {
      MetadataEdits.delete(reported);
    }

    List<ChangeEvent> events = follower.poll();

    assertThat(paths(events, FILE_ADDED)).isEqualTo(TestTable.paths(files));
    assertThat(gaps(events)).isEmpty();
  }

  @Test
  void anOlderVersionIsNoNewsThoughItsClockIsAhead() {
    orders.set("a", "1");
    String older = orders.metadataFile();
    orders.set("a", "2");
    Follower follower = caughtUp(LATEST);
    MetadataEdits.edit(
        older, root -> withoutLogsAt(root, root.get("last-updated-ms").asLong() + DAY_MS));
    orders = lake.repoint("sales.orders", older);

    assertThat(gaps(follower.pollPastDoubt())).containsExactly("history_rewritten");
  }

  @Test
  void aSnapshotThatNamesNoParentFollowsMainIfItKeepsItsManifests() {
    orders.append(2);
    Follower follower = caughtUp(LATEST);
    List<DataFile> files = orders.append(1);
    editHead(root -> root.withObject("/snapshots/1").remove("parent-snapshot-id"));

    List<ChangeEvent> events = follower.poll();
    assertThat(paths(events, FILE_ADDED)).isEqualTo(TestTable.paths(files));
    assertThat(story(events)).contains("ref.changed main advanced");

    orders.replace(1);
    assertThat(story(follower.poll())).contains("ref.changed main moved");
  }

  @ParameterizedTest
  @ValueSource(longs = {-DAY_MS, DAY_MS})
  void historyEndsWithTheHeadAtDiscoveryWhateverTheClocksSay(long skewMs) {
    orders.set("a", "history");
    long timeMs = orders.metadata().lastUpdatedMillis() + skewMs;
    editHead(root -> allAt(root, timeMs));
    Follower follower = follow(EARLIEST);
    orders.set("a", "news");
    editHead(root -> allAt(root, timeMs));

    assertThat(story(follower.poll())).contains("property.changed a history>news");
    assertThat(story(follower.history()))
        .endsWith("property.changed a null>history", "version.completed");
  }

  @Test
  void aVersionIsNotOlderThanItsSnapshot() {
    long createdMs = orders.metadata().lastUpdatedMillis();
    List<DataFile> files = orders.append(1);
    editHead(
        root -> {
          allAt(root, createdMs);
          root.withObject("/snapshots/0").put("timestamp-ms", createdMs + 2);
        });

    Follower follower = follow(LATEST.withStart(Start.at(Instant.ofEpochMilli(createdMs + 1))));

    assertThat(paths(follower.poll(), FILE_ADDED)).isEqualTo(TestTable.paths(files));
  }

  private void addColumn(String name) {
    orders.table().updateSchema().addColumn(name, Types.StringType.get()).commit();
  }

  /** The writer keeps its own copy of the head, so later commits do not inherit the edit. */
  private void editHead(Consumer<ObjectNode> change) {
    MetadataEdits.edit(orders.metadataFile(), change);
  }

  private static void unlog(ObjectNode root, String... files) {
    root.withArray("/metadata-log")
        .removeIf(entry -> List.of(files).contains(entry.get("metadata-file").asText()));
  }

  private static void withoutLogsAt(ObjectNode root, long timeMs) {
    root.put("last-updated-ms", timeMs).remove(List.of("metadata-log", "snapshot-log"));
  }

  private static void allAt(ObjectNode root, long timeMs) {
    root.put("last-updated-ms", timeMs).remove("snapshot-log");
    root.withArray("/metadata-log")
        .forEach(entry -> ((ObjectNode) entry).put("timestamp-ms", timeMs));
  }
}
