package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.model.event.EventJson;
import java.io.Serializable;
import java.time.Duration;
import java.util.Optional;

/** Data must reach {@code main} at least this often. */
public record Freshness(Rule rule, Duration within) implements Serializable {

  /** Judges a table that is known to have had no data between the two times. */
  Optional<RuleMatch> violation(long quietSinceMs, long asOfMs) {
    if (asOfMs - quietSinceMs <= within.toMillis()) {
      return Optional.empty();
    }
    String since = EventJson.time(quietSinceMs);
    String limit = Values.text(within);
    return Optional.of(
        new RuleMatch(
            null,
            "No data has reached main for more than %s, since %s".formatted(limit, since),
            null,
            since));
  }
}
