package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.concurrent.Backoff;
import java.time.InstantSource;
import java.util.Optional;

/**
 * How long a listing may stay in one namespace. Clients have timeouts, but not all, and not for
 * everything.
 */
final class ListingDeadline {
  /** It doubles after each miss, so a namespace that is merely huge gets listed in the end. */
  private static final Backoff LIMIT = new Backoff(90_000, 3_600_000);

  private final InstantSource clock;
  private volatile long progressMs;
  private long longestMs;
  private int misses;

  ListingDeadline(InstantSource clock) {
    this.clock = clock;
  }

  void start() {
    // A hang that is over must not leave the limit raised.
    misses = longestMs < LIMIT.delayMs(1) ? 0 : misses;
    longestMs = 0;
    progressMs = clock.millis();
  }

  /** For the listing's own thread. */
  void progressed() {
    progressMs = clock.millis();
  }

  /** The cause to report, if the listing is to be given up. */
  Optional<String> miss() {
    long limitMs = LIMIT.delayMs(misses + 1);
    longestMs = Math.max(longestMs, clock.millis() - progressMs);
    if (longestMs <= limitMs) {
      return Optional.empty();
    }
    misses++;
    return Optional.of("A listing got no answer within %d s".formatted(limitMs / 1000));
  }
}
