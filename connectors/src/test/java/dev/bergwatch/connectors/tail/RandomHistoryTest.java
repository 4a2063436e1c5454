package dev.bergwatch.connectors.tail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.model.event.Event;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.Snapshot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** More seeds: {@code -Dbergwatch.seeds=500}. */
class RandomHistoryTest {
  private static final int COMMITS = 35;

  @TempDir Path folder;
  private Lake lake;
  private CatalogClient client;

  static LongStream seeds() {
    // Seed 24 publishes a snapshot long after its parent has expired.
    return LongStream.range(24, 24 + Long.getLong("bergwatch.seeds", 3));
  }

  /** Hadoop tables name their versions by number alone, so they get a share of the seeds. */
  private void open(long seed) {
    lake = seed % 3 == 2 ? Lake.hadoop(folder) : Lake.jdbc(folder);
    client = CatalogClient.open(Lake.NAME, new ConfiguredCatalog(Lake.NAME, lake.properties()));
  }

  @AfterEach
  void close() {
    client.close();
    lake.close();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theEventsRebuildEveryVersionWhereverPollsAndRestoresFall(long seed) {
    open(seed);
    Random random = new Random(seed);
    RandomHistory history = new RandomHistory(lake, random, false);
    TailSettings settings = TailSettings.DEFAULT.withStart(Start.EARLIEST);
    Follower follower = follow(history, settings);
    Deque<byte[]> checkpoints = new ArrayDeque<>(List.of(follower.checkpoint()));
    for (int commit = 0; commit < COMMITS; commit++) {
      history.commit();
      while (random.nextInt(3) > 0) {
        follower.pollAtMost(1 + random.nextInt(12));
        if (random.nextInt(5) == 0) {
          follower.restore(checkpoints.peek());
        } else if (random.nextBoolean()) {
          checkpoints.push(follower.checkpoint());
        }
      }
    }
    follower.poll();

    List<Event> once = withoutRepeats(follower.events());
    Fold fold = new Fold(history);
    history.explaining(() -> once.forEach(event -> fold.accept(event.decode())));
    assertThat(fold.versions()).isEqualTo(history.versionFiles());

    Follower undisturbed = follow(history, settings);
    undisturbed.poll();
    assertThat(once)
        .extracting(Event::toString)
        .isEqualTo(undisturbed.events().stream().map(Event::toString).toList());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aMirrorThatJoinsLateTracksMainThoughExpiryDeletesWhatItHasNotRead(long seed) {
    open(seed);
    Random random = new Random(~seed);
    RandomHistory history = new RandomHistory(lake, random, true);
    IntStream.range(0, 10).forEach(commit -> history.commit());
    Follower follower =
        follow(history, TailSettings.DEFAULT.withStart(Start.INVENTORY).withResync(true));
    FileMirror mirror = new FileMirror();
    for (int commit = 1; commit <= COMMITS; commit++) {
      history.commit();
      follower.pollAtMost(1 + random.nextInt(8)).forEach(mirror);
      if (random.nextInt(3) == 0 || commit == COMMITS) {
        follower.poll().forEach(mirror);
        Snapshot main = history.table().table().currentSnapshot();
        assertThat(mirror.files())
            .as("after %s", history)
            .containsExactlyInAnyOrderElementsOf(
                history.liveFiles(main == null ? null : "" + main.snapshotId()));
      }
    }
    assertThat(follower.events()).extracting(Event::id).doesNotHaveDuplicates();
  }

  /** A kill takes the cursor back to a checkpoint, but not the events that went out after it. */
  @ParameterizedTest
  @MethodSource("seeds")
  void aMirrorIsExactAfterAnyMixOfKillsAndGaps(long seed) {
    open(seed);
    Random random = new Random(seed * 31);
    RandomHistory history = new RandomHistory(lake, random, true);
    IntStream.range(0, 3).forEach(commit -> history.commit());
    Follower follower =
        follow(history, TailSettings.DEFAULT.withStart(Start.INVENTORY).withResync(true));
    FileMirror mirror = new FileMirror();
    for (int commit = 1; commit <= COMMITS; commit++) {
      history.commit();
      follower.pollAtMost(1 + random.nextInt(30)).forEach(mirror);
      if (random.nextInt(6) == 0) {
        follower.checkpoint();
      }
      if (random.nextInt(3) == 0) {
        follower.kill();
        history.commit();
        history.deleteOldVersions(random.nextInt(4));
      }
      if (random.nextInt(3) == 0 || commit == COMMITS) {
        follower.poll().forEach(mirror);
        Snapshot main = history.table().table().currentSnapshot();
        assertThat(mirror.files())
            .as("after %s", history)
            .containsExactlyInAnyOrderElementsOf(
                history.liveFiles(main == null ? null : "" + main.snapshotId()));
      }
    }
  }

  private Follower follow(RandomHistory history, TailSettings settings) {
    return new Follower(() -> client.load(history.table().id()), settings, false);
  }

  /** As a consumer deduplicates. A repeat must be the very same event. */
  private static List<Event> withoutRepeats(List<Event> events) {
    Map<String, Event> byId = new LinkedHashMap<>();
    events.forEach(
        event ->
            assertThat(byId.computeIfAbsent(event.id(), id -> event))
                .hasToString(event.toString()));
    return List.copyOf(byId.values());
  }
}
