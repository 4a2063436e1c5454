package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.SnapshotCompleted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints, crashes and rescales. */
class FailoverTest {
  @TempDir Path folder;
  private Lake lake;
  private DrivenSource source;

  @BeforeEach
  void open() {
    lake = Lake.jdbc(folder);
    source = new DrivenSource(lake);
  }

  @AfterEach
  void close() {
    source.close();
    lake.close();
  }

  @Test
  void whereATableStartsIsStoredBeforeItIsSaid() {
    TestTable table = lake.create("db.t");
    source.start().until(() -> source.storedTables() == 1);
    assertThat(source.emitted).isEmpty();
    source.kill();

    table.set("a", "1");
    source.start().untilCaughtUp();
    assertThat(source.story()).containsExactly("table.discovered db.t", "property.changed db.t");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void crashesAtRandomNeitherLoseNorRepeatAnything(long seed) {
    Random random = new Random(seed);
    TestTable kept = lake.create("db.kept");
    TestTable moved = lake.create("db.before");
    lake.create("db.recreated");
    source.start().untilCaughtUp();
    source.committed.clear();
    source.emitted.clear();

    List<DataFile> files = new ArrayList<>(kept.append(150));
    files.addAll(moved.append(40));
    files.addAll(lake.rename("db.before", "db.after").append(40));
    lake.drop("db.recreated");
    files.addAll(lake.create("db.recreated").append(30));
    AtomicInteger crashes = new AtomicInteger();
    AtomicInteger seen = new AtomicInteger();
    source.until(
        () -> {
          source.step(1 + random.nextInt(25));
          // Crash where something is happening, which is where it could go wrong.
          boolean busy = seen.getAndSet(source.emitted.size()) != source.emitted.size();
          int dice = random.nextInt(busy ? 6 : 400);
          if (dice == 0 && crashes.getAndIncrement() < 12) {
            source.failReaders();
          } else if (dice == 1 && crashes.getAndIncrement() < 12) {
            source.kill();
            source.parallelism = 1 + random.nextInt(3);
            source.start();
          } else if (dice % 2 == 0) {
            source.checkpoint();
          }
        },
        () -> source.all(EventType.SNAPSHOT_PUBLISHED).size() == 4);
    source.kill();
    source.start().untilCaughtUp();

    assertThat(crashes).hasValueGreaterThan(0);
    assertThat(source.story())
        .containsExactlyInAnyOrder(
            "table.renamed db.after", "table.dropped db.recreated", "table.created db.recreated")
        .containsSubsequence("table.dropped db.recreated", "table.created db.recreated");
    assertThat(source.all(EventType.FILE_ADDED))
        .extracting(event -> event.data(FileInfo.class).path())
        .containsExactlyInAnyOrderElementsOf(TestTable.paths(files));
    assertThat(source.committed).extracting(Event::id).doesNotHaveDuplicates();
    // What a sink without transactions would have sent twice is the same event, to the byte.
    assertThat(source.emitted.stream().map(Event::toString).collect(Collectors.toSet()))
        .isEqualTo(source.committed.stream().map(Event::toString).collect(Collectors.toSet()));
    assertThat(source.storedTables()).isEqualTo(3);
  }

  @Test
  void aSnapshotIsFinishedUnderTheOldNameBeforeARename() {
    stopInsideASnapshot(lake.create("db.t"));
    lake.rename("db.t", "db.u");
    source.start().untilTold("table.renamed db.u");
    assertThat(source.all(EventType.FILE_ADDED))
        .hasSize(50)
        .extracting(ChangeEvent::subject)
        .containsOnly("db.t");
    assertThat(source.story()).containsExactly("table.discovered db.t", "table.renamed db.u");
  }

  @Test
  void aFailingTableDoesNotHoldUpItsRename() throws IOException {
    TestTable table = lake.create("db.t");
    stopInsideASnapshot(table);
    // Neither missing nor corrupt, so reading it is retried.
    Path list = TestTable.local(table.table().currentSnapshot().manifestListLocation());
    Files.delete(list);
    Files.createSymbolicLink(list, list);
    source.start().untilTold("table.failed db.t");
    lake.rename("db.t", "db.u");
    source.untilTold("table.renamed db.u");
    assertThat(source.story())
        .containsSubsequence("table.failed db.t", "gap.detected db.t", "table.renamed db.u");
  }

  @Test
  void aSnapshotIsClosedWithAGapBeforeADrop() {
    stopInsideASnapshot(lake.create("db.t"));
    lake.drop("db.t");
    source.start().untilTold("table.dropped db.t");
    SnapshotCompleted closed =
        source.all(EventType.SNAPSHOT_COMPLETED).get(0).data(SnapshotCompleted.class);
    assertThat(closed.complete()).isFalse();
    assertThat(closed.filesAdded()).isEqualTo(10);
    assertThat(source.story()).containsSubsequence("gap.detected db.t", "table.dropped db.t");
  }

  @Test
  void aCheckpointOlderThanItsTransactionGivesAGapForTheTablesInIt() {
    TestTable busy = lake.create("db.busy");
    lake.create("db.quiet");
    source.transactionTimeout = Duration.ofHours(1);
    source.tail(settings -> settings.withResync(true));
    source.start().untilCaughtUp().checkpoint();
    busy.append(2);
    source.until(() -> source.all(EventType.VERSION_COMPLETED).size() == 3).kill();
    DrivenSource.Stored withOpenTransaction = source.stored;

    source.start().untilCaughtUp().kill();
    assertThat(source.all(EventType.GAP_DETECTED)).isEmpty();

    source.stored = withOpenTransaction;
    source.skip(Duration.ofHours(2));
    source.start().untilCaughtUp();
    assertThat(source.all(EventType.GAP_DETECTED))
        .extracting(ChangeEvent::subject, event -> event.data(Gap.class).reason())
        .containsExactly(tuple("db.busy", Gap.Reason.DELIVERY_UNCERTAIN));
    assertThat(source.all(EventType.FILE_EXISTING)).hasSize(2);
  }

  /** With the smaller budget, all but one large fetch are deferred. */
  @ParameterizedTest
  @CsvSource({"false, 256", "true, 256", "true, 8"})
  void largeCommitsAreEmittedInTurnAndASmallChangeOvertakesThem(boolean threads, long megabytes) {
    source.threads = threads;
    source.memoryBytes = megabytes << 20;
    List<TestTable> large =
        IntStream.range(0, 6).mapToObj(i -> lake.create("db.large" + i)).toList();
    TestTable small = lake.create("db.small");
    source.parallelism = 1;
    source.start().untilCaughtUp();
    large.forEach(table -> table.append(1_500));
    source.until(() -> source.step(10), () -> count(EventType.FILE_ADDED) > 0);

    small.set("a", "1");
    source.until(() -> source.step(50), () -> count(EventType.PROPERTY_CHANGED) == 1);
    assertThat(count(EventType.SNAPSHOT_COMPLETED)).isZero();

    source.until(() -> count(EventType.SNAPSHOT_COMPLETED) == 6);
    assertThat(count(EventType.FILE_ADDED)).isEqualTo(9_000);
    assertThat(source.emitted.stream().map(Event::id).distinct()).hasSameSizeAs(source.emitted);
  }

  private void stopInsideASnapshot(TestTable table) {
    source.start().untilCaughtUp();
    table.append(50);
    source.until(() -> source.step(1), () -> count(EventType.FILE_ADDED) == 10).checkpoint();
    source.kill();
  }

  private long count(EventType type) {
    return source.emitted.stream().filter(event -> event.type() == type).count();
  }
}
