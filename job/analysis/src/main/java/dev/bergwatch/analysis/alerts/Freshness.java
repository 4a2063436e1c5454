package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.model.event.EventJson;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Data must reach {@code main} at least this often. */
public record Freshness(Rule rule, Duration within) implements Serializable {

  /** Judges a table that is known to have had no data between the two times. */
  @Nullable RuleMatch violation(long quietSinceMs, long asOfMs) {
    if (asOfMs - quietSinceMs <= within.toMillis()) {
      return null;
    }
    String since = EventJson.time(quietSinceMs);
    String message =
        "No data has reached main for more than %s, since %s".formatted(Values.text(within), since);
    return new RuleMatch(null, message, null, since);
  }
}
