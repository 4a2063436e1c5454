package dev.bergwatch.connectors.source.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.lifecycle.RegistryUpdate;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ListingPaceTest {
  private static final RegistryUpdate SETTLED = update(0, false, false);

  private final ListingPace pace = new ListingPace(Duration.ofSeconds(5), new SplittableRandom(1));

  @Test
  void aCatalogThatIsSlowToListIsListedLessOftenAndSeldomWhileSweepsWork() {
    assertThat(waitAfterListing(10_000, SETTLED, false)).isEqualTo(5_000);
    assertThat(waitAfterListing(8_000, SETTLED, false)).isEqualTo(32_000);
    assertThat(waitAfterListing(8_000, SETTLED, true)).isEqualTo(240_000);
    assertThat(waitAfterListing(100, SETTLED, false)).isEqualTo(5_000);
  }

  @Test
  void aDecisionThatWaitsGetsARoundSoonAndADropGetsAListing() {
    assertThat(waitAfterListing(100, update(0, true, false), false)).isEqualTo(5_000);
    assertThat(firstMs(pace::isRoundDue)).isEqualTo(1_000);
    assertThat(waitAfterListing(100, update(0, false, true), false)).isEqualTo(1_000);
  }

  @Test
  void aBacklogIsWorkedThroughWithoutListingAgain() {
    assertThat(waitAfterListing(100, update(900, true, false), false)).isEqualTo(60_000);
    assertThat(pace.isRoundDue(0)).isTrue();
  }

  @Test
  void failuresBackOffToHalfAMinuteAndASuccessStartsOver() {
    List<Long> waits = Stream.generate(this::waitAfterFailure).limit(100).toList();
    assertThat(waits.get(0)).isBetween(500L, 1_000L);
    assertThat(waits.subList(5, 100))
        .allSatisfy(wait -> assertThat(wait).isBetween(15_000L, 30_000L));
    assertThat(Set.copyOf(waits.subList(5, 100))).as("jitter").hasSizeGreaterThan(1);
    pace.listedWhole(0, 0);
    assertThat(waitAfterFailure()).isLessThan(1_000);
  }

  private long waitAfterListing(long tookMs, RegistryUpdate update, boolean sweeping) {
    pace.started(true);
    pace.listedWhole(tookMs, 0);
    pace.reconciled(update, sweeping, 0);
    return firstMs(pace::isListingDue);
  }

  private long waitAfterFailure() {
    pace.failed(0);
    return firstMs(pace::isListingDue);
  }

  private static long firstMs(LongPredicate due) {
    return LongStream.rangeClosed(0, 300_000).filter(due).findFirst().orElseThrow();
  }

  private static RegistryUpdate update(int unloaded, boolean urgent, boolean dropAwaitsListing) {
    return new RegistryUpdate(
        List.of(),
        List.of(),
        Set.of(),
        null,
        Set.of(),
        Set.of(),
        dropAwaitsListing,
        unloaded,
        false,
        urgent,
        false);
  }
}
