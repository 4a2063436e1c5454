package dev.bergwatch.connectors.detect;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepPaceTest {
  @ParameterizedTest
  @CsvSource({"200, 10, 1, 1000", "200, 700, 1, 1400", "200, 700, 1000, 20000", "2, 10, 3, 6000"})
  void theSlowestLimitSetsThePace(int budget, long tookMs, int requests, long intervalMs) {
    assertThat(
            SweepPace.interval(Duration.ofSeconds(1), budget, Duration.ofMillis(tookMs), requests))
        .isEqualTo(Duration.ofMillis(intervalMs));
  }
}
