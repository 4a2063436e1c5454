package dev.bergwatch.connectors.source.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.lifecycle.RegistryUpdate;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ListingPaceTest {
  private static final RegistryUpdate SETTLED =
      new RegistryUpdate(List.of(), List.of(), Set.of(), null, Set.of(), 0, false, false, true);
  private static final RegistryUpdate URGENT =
      new RegistryUpdate(List.of(), List.of(), Set.of(), null, Set.of(), 0, true, true, false);

  private final ListingPace pace = new ListingPace(Duration.ofSeconds(5), new SplittableRandom(1));

  @Test
  void aCatalogThatIsSlowToListIsListedLessOftenUnlessADecisionWaits() {
    pace.listed(Duration.ofSeconds(10));
    assertThat(pace.after(SETTLED)).hasSeconds(5);
    pace.listed(Duration.ofSeconds(8));
    assertThat(pace.after(SETTLED)).hasSeconds(32);
    assertThat(pace.after(URGENT)).hasSeconds(1);
    pace.listed(Duration.ofMillis(100));
    assertThat(pace.after(SETTLED)).hasSeconds(5);
  }

  @Test
  void failuresBackOffToHalfAMinuteAndASuccessStartsOver() {
    List<Duration> waits = Stream.generate(pace::afterFailure).limit(100).toList();
    assertThat(waits.get(0)).isBetween(Duration.ofMillis(500), Duration.ofSeconds(1));
    assertThat(waits.subList(5, 100))
        .allSatisfy(
            wait -> assertThat(wait).isBetween(Duration.ofSeconds(15), Duration.ofSeconds(30)));
    assertThat(Set.copyOf(waits.subList(5, 100))).as("jitter").hasSizeGreaterThan(1);
    pace.listed(Duration.ZERO);
    assertThat(pace.afterFailure()).isLessThan(Duration.ofSeconds(1));
  }
}
