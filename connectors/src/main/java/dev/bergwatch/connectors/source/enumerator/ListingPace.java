package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.concurrent.Backoff;
import dev.bergwatch.connectors.lifecycle.RegistryUpdate;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;

/** How long to wait before listing a catalog again. */
final class ListingPace {
  private static final Duration SOON = Duration.ofSeconds(1);

  /**
   * A catalog with thousands of namespaces is then being listed a fifth of the time, not always.
   */
  private static final int REST_FACTOR = 4;

  private static final Backoff RETRIES = new Backoff(SOON.toMillis(), 30_000);
  private static final Duration MAX_REST = Duration.ofMinutes(5);

  private final Duration interval;
  private final RandomGenerator random;
  private int failures;
  private Duration lastTook = Duration.ZERO;
  private Duration rest = Duration.ZERO;

  ListingPace(Duration interval, RandomGenerator random) {
    this.random = random;
    this.interval = interval;
  }

  /** It takes two slow listings in a row to slow down: the first one also had to connect. */
  void listed(Duration took) {
    rest = min(MAX_REST, min(took, lastTook).multipliedBy(REST_FACTOR));
    lastTook = took;
    failures = 0;
  }

  Duration after(RegistryUpdate update) {
    if (update.unloaded() > 0) {
      return Duration.ZERO;
    }
    return update.urgent() ? min(interval, SOON) : Collections.max(List.of(interval, rest));
  }

  Duration afterFailure() {
    return Duration.ofMillis(RETRIES.delayMs(++failures, random));
  }

  private static Duration min(Duration one, Duration other) {
    return Collections.min(List.of(one, other));
  }
}
