package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.lifecycle.Reconciler;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** How long to wait before listing a catalog again. */
final class ListingPace {
  private static final Duration SOON = Duration.ofSeconds(1);

  /**
   * A catalog with thousands of namespaces is then being listed a fifth of the time, not always.
   */
  private static final int REST_FACTOR = 4;

  private static final Duration MAX_REST = Duration.ofMinutes(5);

  private final Duration interval;
  private final Backoff backoff = new Backoff();
  private Duration lastTook = Duration.ZERO;
  private Duration rest = Duration.ZERO;

  ListingPace(Duration interval) {
    this.interval = interval;
  }

  /** It takes two slow listings in a row to slow down: the first one also had to connect. */
  void listed(Duration took) {
    rest = min(MAX_REST, min(took, lastTook).multipliedBy(REST_FACTOR));
    lastTook = took;
    backoff.reset();
  }

  Duration after(Reconciler.Result result) {
    if (result.unloaded() > 0 && !result.admitted().isEmpty()) {
      return Duration.ZERO;
    }
    return result.settled() ? Collections.max(List.of(interval, rest)) : min(interval, SOON);
  }

  Duration afterFailure() {
    return Duration.ofMillis(backoff.nextMs(SOON));
  }

  private static Duration min(Duration one, Duration other) {
    return Collections.min(List.of(one, other));
  }
}
