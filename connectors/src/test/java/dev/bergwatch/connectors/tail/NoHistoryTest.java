package dev.bergwatch.connectors.tail;

import static dev.bergwatch.model.event.EventType.FILE_ADDED;
import static dev.bergwatch.model.event.EventType.FILE_REMOVED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A catalog that serves no log and one snapshot without a parent, like Nessie's REST endpoint. */
class NoHistoryTest extends TailFixture {
  private RestServer rest;

  @Override
  Lake newLake() {
    rest = new RestServer(folder);
    rest.tables().stripHistory();
    return rest.lake();
  }

  @AfterEach
  void stopServer() {
    rest.close();
  }

  @ParameterizedTest
  @CsvSource({"1, false", "2, false", "2, true"})
  void eachFileIsReportedOnceAndSkippedCommitsAreARoutineGap(int format, boolean filesDeleted) {
    orders = lake.create("sales.other", Map.of(TableProperties.FORMAT_VERSION, "" + format));
    List<DataFile> first = orders.append(2);
    Follower follower = caughtUp(MIRROR);

    String reported = orders.metadataFile();
    List<DataFile> second = orders.append(1);
    if (filesDeleted) {
      MetadataEdits.delete(reported);
    }
    List<ChangeEvent> events = follower.poll();
    assertThat(paths(events, FILE_ADDED)).isEqualTo(TestTable.paths(second));
    assertThat(story(events))
        .endsWith("ref.changed main advanced", "snapshot.removed", "version.completed coalesced")
        .noneMatch(line -> line.startsWith("gap"));

    orders.delete(first.subList(0, 1));
    events = follower.poll();
    assertThat(paths(events, FILE_REMOVED)).containsExactly(first.get(0).location());
    assertThat(story(events)).contains("ref.changed main advanced").doesNotContain("file.added");

    reported = orders.metadataFile();
    List<DataFile> third = orders.append(3);
    orders.delete(second);
    if (filesDeleted) {
      MetadataEdits.delete(reported);
    }
    events = follower.poll();
    assertThat(paths(events, FILE_ADDED)).isEqualTo(TestTable.paths(third));
    assertThat(paths(events, FILE_REMOVED)).isEqualTo(TestTable.paths(second));
    assertThat(gaps(events)).containsExactly("metadata_missing routine");
    assertMirrorIsWhole(follower);
  }

  @ParameterizedTest
  @EnumSource
  void theSequenceNumberTellsSkippedCommitsEvenIfTheyWroteNoManifest(FileDetail detail) {
    Follower follower = caughtUp(LATEST.withFiles(detail));
    orders.append(1);
    assertThat(gaps(follower.poll())).isEmpty();
    orders.append(0);
    assertThat(gaps(follower.poll())).isEmpty();
    orders.append(1);
    assertThat(story(follower.poll()))
        .contains("ref.changed main advanced")
        .noneMatch(line -> line.startsWith("gap"));

    orders.append(0);
    orders.append(1);
    assertThat(gaps(follower.poll())).containsExactly("metadata_missing routine");
  }

  @Test
  void commitsSkippedInAnEmptyTableAreAGap() {
    Follower discovered = caughtUp(MIRROR);
    orders.append(1);
    orders.append(1);
    Follower created = new Follower(this::head, LATEST.withResync(true), true);

    for (Follower follower : List.of(discovered, created)) {
      assertThat(gaps(follower.poll())).containsExactly("metadata_missing routine");
      assertMirrorIsWhole(follower);
    }
  }

  @Test
  void aBranchThatIsResetIsRewrittenHistoryAndRemovesOnlyTheAbandonedFiles() {
    orders.append(2);
    TableMetadata earlier = orders.metadata();
    List<DataFile> abandoned = orders.append(1);
    Follower follower = caughtUp(MIRROR);
    rest.tables().serveStale("sales.orders", earlier);

    List<ChangeEvent> events = follower.pollPastDoubt();

    assertThat(gaps(events)).containsExactly("history_rewritten");
    assertThat(paths(events, FILE_REMOVED)).isEqualTo(TestTable.paths(abandoned));
    assertThat(story(events)).contains("ref.changed main moved").doesNotContain("file.added");
  }

  @Test
  void aSnapshotThatIsSentAgainUnderAnotherVersionIsNotCountedTwiceByAMirror() {
    orders.append(1);
    Follower follower = caughtUp(MIRROR);
    follower.checkpoint();
    orders.append(1);
    follower.poll();
    follower.kill();
    orders.set("a", "1");

    assertThat(gaps(follower.poll())).isEmpty();
    assertMirrorIsWhole(follower);
  }
}
