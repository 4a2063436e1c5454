package dev.bergwatch.cli.chaos;

import dev.bergwatch.cli.chaos.Chaos.Life;
import dev.bergwatch.cli.chaos.Chaos.Trouble;
import dev.bergwatch.connectors.kafka.Delivery;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Twenty tables and 25 kills, for each delivery mode. Run it with {@code .ci/trial chaos}. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class ChaosTrial {
  private static final int TABLES = 20;
  private static final int KILLS = 25;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void exactlyOnce() {
    run(Delivery.EXACTLY_ONCE, lives());
  }

  @Test
  void atLeastOnce() {
    run(Delivery.AT_LEAST_ONCE, lives());
  }

  @Test
  void exactlyOnceThroughALongOutage() {
    run(Delivery.EXACTLY_ONCE, List.of(new Life(1, Trouble.BROKER_LONG_GONE)));
  }

  @Test
  void atLeastOnceThroughALongOutage() {
    run(Delivery.AT_LEAST_ONCE, List.of(new Life(1, Trouble.BROKER_LONG_GONE)));
  }

  /** The middle third runs at parallelism 2. */
  private static List<Life> lives() {
    List<Trouble> troubles =
        List.copyOf(EnumSet.complementOf(EnumSet.of(Trouble.BROKER_LONG_GONE)));
    return IntStream.range(0, KILLS)
        .mapToObj(
            life -> new Life(life * 3 / KILLS == 1 ? 2 : 1, troubles.get(life % troubles.size())))
        .toList();
  }

  private void run(Delivery delivery, List<Life> lives) {
    long seed = Long.getLong("seed", 1);
    System.out.printf("%s with seed %d; the job's logs are in %s%n", delivery, seed, folder);
    try (Chaos chaos = new Chaos(folder, delivery, TABLES, seed)) {
      System.out.println(chaos.survive(lives));
    }
  }
}
