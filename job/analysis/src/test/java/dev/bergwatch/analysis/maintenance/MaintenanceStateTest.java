package dev.bergwatch.analysis.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PartitionPublished;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class MaintenanceStateTest {
  @Test
  void stateStaysFlatWhileAMillionPartitionsAreTouched() throws IOException {
    CandidateTracker tracker =
        new CandidateTracker(
            Section.read("", MaintenanceSettings::read).limits().partitions(), WatchSettings.ALL);
    MaintenanceState state = new MaintenanceState();
    Map<Integer, Integer> sizes = new TreeMap<>();
    for (int touched = 1; touched <= 1_000_000; touched++) {
      PartitionPublished published =
          new PartitionPublished(
              "1",
              "append",
              0,
              Map.of("customer", "c" + touched),
              1,
              1,
              1,
              0,
              0,
              0,
              0,
              0,
              0,
              0,
              0,
              0);
      tracker.note(
          state,
          new ChangeEvent(
              "id",
              EventType.PARTITION_PUBLISHED,
              "lake",
              "db.t",
              Instant.EPOCH,
              null,
              null,
              published),
          0);
      if (touched == 1_000 || touched == 1_001 || touched % 100_000 == 0) {
        sizes.put(touched, MaintenanceStateFormat.CODEC.encode(state).length);
      }
    }

    assertThat(sizes.remove(1_000)).as("at the cap").isBetween(1_000, 10_000);
    assertThat(Set.copyOf(sizes.values())).singleElement().matches(size -> size < 100);
    assertThat(state.beginCheck(Policy.of(Map.of()), 0, Duration.ofMinutes(5).toMillis()).whole())
        .isTrue();
  }
}
