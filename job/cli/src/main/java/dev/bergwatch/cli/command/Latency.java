package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.detect.SweepPace;
import dev.bergwatch.connectors.source.config.PollingSettings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Says how a catalog is watched, and how long a change to an idle table may go unseen.
 *
 * @param sources the names of the catalog's notification sources that work
 */
record Latency(PollingSettings polling, int tables, List<String> sources) {
  String whenPolled() {
    Duration withinBudget = Duration.ofSeconds(tables).dividedBy(polling.maxPollsPerSecond());
    Duration round = Collections.max(List.of(polling.pollInterval(), withinBudget));
    return describe("polled table by table", round);
  }

  String whenSwept(SweepCost cost) {
    Duration interval =
        SweepPace.interval(
            polling.pollInterval(), polling.maxPollsPerSecond(), cost.took(), cost.requests());
    if (!SweepPace.keepsUpWithPolling(
        interval, polling.pollInterval(), polling.maxPollsPerSecond(), tables)) {
      return "%s. Sweeps by %s would be slower: one every %s"
          .formatted(whenPolled(), cost.method(), rounded(interval));
    }
    return describe(
        "swept by %s every %s (%s, %s)"
            .formatted(
                cost.method(),
                rounded(interval),
                Text.count(cost.requests(), "request"),
                rounded(cost.took())),
        interval.plus(cost.took()));
  }

  private String describe(String way, Duration unaided) {
    String size = Text.count(tables, "table");
    return sources.isEmpty()
        ? "%s; with %s, a change is seen within about %s".formatted(way, size, rounded(unaided))
        : "woken by %s, and %s; with %s, a change is seen within about 1s of its message, or %s if that is lost"
            .formatted(String.join(", ", sources), way, size, rounded(unaided));
  }

  /** {@link Text#duration} alone rounds down, which would promise 1s for 1.9s. */
  private static String rounded(Duration duration) {
    Duration unit = Duration.ofMillis(1);
    if (duration.toMinutes() >= 2) {
      unit = duration.toHours() >= 2 ? Duration.ofHours(1) : Duration.ofMinutes(1);
    } else if (duration.toSeconds() >= 1) {
      unit = Duration.ofSeconds(1);
    }
    long units = duration.plus(unit.dividedBy(2)).dividedBy(unit);
    return Text.duration(unit.multipliedBy(Math.max(1, units)));
  }
}
