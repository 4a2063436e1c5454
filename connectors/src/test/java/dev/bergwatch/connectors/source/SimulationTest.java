package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.source.config.PollingSettings;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Hours of commits, renames, drops, faults, restores and rescales, checked against the writers' own
 * record. For a longer run, give {@code -Dseeds=N}.
 */
class SimulationTest {
  private static final Duration LENGTH = Duration.ofHours(4);
  private static final int STEP_SECONDS = 2;
  private static final int MIN_FAULTS = 500;
  private static final int LONGEST_OUTAGE_MS = 60_000;

  private final FaultyCatalog catalog = new FaultyCatalog();
  private final DrivenSource source = new DrivenSource(catalog);
  private final Map<String, Long> outageEndsMs = new HashMap<>();
  private int faults;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nothingIsLostOrInvented(long seed) {
    Random random = new Random(seed);
    SimulatedWriters writers = new SimulatedWriters(catalog, random);
    Duration interval = Duration.ofSeconds(20);
    source.watch =
        new WatchSettings(
            TableFilter.ALL,
            TailSettings.DEFAULT,
            new Overrides<>(List.of()),
            new PollingSettings(
                interval, 200, interval, Duration.ofMinutes(2), Duration.ZERO, true));
    source.stepMs = STEP_SECONDS * 1_000;
    Hooks hooks = seed % 2 == 0 ? new Hooks(source) : null;
    try (source) {
      source.start().untilCaughtUp().checkpoint();
      for (long step = 0; step < LENGTH.toSeconds() / STEP_SECONDS; step++) {
        if (random.nextInt(15) == 0) {
          writers.act();
        }
        if (hooks != null && random.nextInt(15) == 0) {
          // Nothing ties these to the commits, so each is early, late, repeated or wrong.
          hooks.table(
              "db." + SimulatedWriters.NAMES.get(random.nextInt(SimulatedWriters.NAMES.size())));
        }
        if (random.nextInt(12) == 0) {
          fault(random);
        }
        catalog.failing.removeIf(what -> outageEndsMs.get(what) < source.nowMs());
        // Few calls at a time, so that checkpoints and crashes fall inside commits.
        source.step(1 + random.nextInt(40));
        if (random.nextInt(3) == 0) {
          source.checkpoint();
        }
      }
      catalog.failing.clear();
      source.kill();
      source.start().untilCaughtUp();
    }

    assertThat(faults).isGreaterThan(MIN_FAULTS);
    assertThat(source.committed).extracting(Event::id).doesNotHaveDuplicates();
    assertThat(source.storedTables()).isEqualTo(writers.live.size());
    Map<String, List<ChangeEvent>> byUuid =
        source.committed.stream()
            .map(Event::decode)
            .filter(event -> event.tableUuid() != null)
            .collect(Collectors.groupingBy(ChangeEvent::tableUuid));
    assertThat(byUuid.keySet())
        .containsAll(writers.live.values())
        .isSubsetOf(writers.changes.keySet());
    writers.live.forEach(
        (name, uuid) ->
            assertThat(byUuid.get(uuid)).last().returns("db." + name, ChangeEvent::subject));
    byUuid.forEach(
        (uuid, events) ->
            check(events, writers.changes.get(uuid), writers.live.containsValue(uuid)));
    assertThat(source.committed)
        .extracting(Event::type)
        .contains(EventType.TABLE_RENAMED, EventType.TABLE_DROPPED, EventType.TABLE_RECOVERED);
  }

  private void fault(Random random) {
    faults++;
    switch (random.nextInt(12)) {
      case 0 -> source.failReaders();
      case 1 -> {
        source.kill();
        source.skip(Duration.ofSeconds(random.nextInt(120)));
        source.parallelism = 1 + random.nextInt(3);
        source.start();
      }
      case 2 -> outage(FaultyCatalog.LISTING, random);
      case 3 -> outage(FaultyCatalog.STORAGE, random);
      default ->
          outage(SimulatedWriters.NAMES.get(random.nextInt(SimulatedWriters.NAMES.size())), random);
    }
  }

  private void outage(String what, Random random) {
    if (catalog.failing.add(what)) {
      outageEndsMs.put(what, source.nowMs() + random.nextInt(LONGEST_OUTAGE_MS));
    }
  }

  private static void check(List<ChangeEvent> events, List<String> written, boolean alive) {
    List<String> story =
        events.stream().map(event -> event.type().shortName() + " " + event.subject()).toList();
    List<EventType> life =
        events.stream()
            .map(ChangeEvent::type)
            .filter(
                type ->
                    type == EventType.TABLE_CREATED
                        || type == EventType.TABLE_DISCOVERED
                        || type == EventType.TABLE_DROPPED)
            .toList();
    List<String> reported = events.stream().flatMap(SimulationTest::changeOf).toList();
    if (alive) {
      assertThat(life).as("%s", story).containsExactly(EventType.TABLE_CREATED);
    } else {
      assertThat(life).as("%s", story).doesNotHaveDuplicates().endsWith(EventType.TABLE_DROPPED);
    }
    if (events.stream().anyMatch(event -> event.type() == EventType.GAP_DETECTED)) {
      // Only a version that was half sent when its table was dropped, or renamed while failing.
      assertThat(
              life.contains(EventType.TABLE_DROPPED)
                  || story.stream().anyMatch(line -> line.startsWith("table.renamed")))
          .as("%s", story)
          .isTrue();
      assertThat(written.stream().filter(reported::contains))
          .as("%s", story)
          .containsExactlyElementsOf(reported);
    } else {
      // No poller sees the commits between a table's last poll and its drop.
      assertThat(reported)
          .as("%s", story)
          .isEqualTo(alive ? written : written.subList(0, reported.size()));
    }
  }

  private static Stream<String> changeOf(ChangeEvent event) {
    return switch (event.type()) {
      case FILE_ADDED -> Stream.of(event.data(FileInfo.class).path());
      case PROPERTY_CHANGED -> Stream.of(event.data(PropertyChange.class).after());
      default -> Stream.empty();
    };
  }
}
