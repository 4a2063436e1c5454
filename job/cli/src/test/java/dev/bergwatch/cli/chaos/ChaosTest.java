package dev.bergwatch.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.cli.chaos.Chaos.Life;
import dev.bergwatch.cli.chaos.Chaos.Trouble;
import dev.bergwatch.connectors.kafka.Delivery;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The short form of {@link ChaosTrial}. */
class ChaosTest {
  @Test
  @Timeout(value = 6, unit = TimeUnit.MINUTES)
  void exactlyOnceSurvivesKillsOutagesAndRescaling(@TempDir Path folder) {
    try (Chaos chaos = new Chaos(folder, Delivery.EXACTLY_ONCE, 4, 1)) {
      assertThat(
              chaos.survive(
                  List.of(new Life(1, Trouble.BROKER_RESTART), new Life(2, Trouble.STORAGE_DOWN))))
          .contains("0 repeats");
    }
  }
}
