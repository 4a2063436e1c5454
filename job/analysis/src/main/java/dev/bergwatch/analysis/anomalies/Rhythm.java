package dev.bergwatch.analysis.anomalies;

import static dev.bergwatch.analysis.anomalies.HourlyHistory.HOUR_MS;

import dev.bergwatch.analysis.anomalies.HourlyHistory.Activity;
import dev.bergwatch.analysis.feed.Findings;
import dev.bergwatch.analysis.feed.Findings.Finding;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.model.event.EventJson;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the silence since a table's last commit, by the waits that such commits have had. */
record Rhythm(HourlyHistory history, ZoneId zone) {
  static final String SILENCE = "silence";

  private static final int MIN_SAMPLES = 4;
  private static final double FACTOR = 1.5;
  private static final Duration SLACK = Duration.ofMinutes(10);

  /** The table must be known to have nothing unreported at this time. */
  void judge(long nowMs, Findings findings) {
    Duration silence = Duration.ofMillis(nowMs - history.lastMs());
    Duration usual = silence.compareTo(SLACK) > 0 ? longestWait() : null;
    if (usual != null && silence.minus(SLACK).toSeconds() > FACTOR * usual.toSeconds()) {
      findings.holds(
          SILENCE,
          new Finding(
              "commits",
              "No new data for %s, since %s; expected the next commit within %s"
                  .formatted(
                      Text.duration(silence),
                      EventJson.time(history.lastMs()),
                      Text.duration(usual)),
              Text.duration(usual),
              Text.duration(silence)));
    }
  }

  /** At this time of the week; failing that, of the day; failing that, at any time. */
  private @Nullable Duration longestWait() {
    return Stream.of(
            around(7, HourlyHistory.WEEKS), around(1, HourlyHistory.DAYS), history.activeHours())
        .map(
            hours ->
                hours.stream().map(Activity::longestWaitSeconds).filter(wait -> wait > 0).toList())
        .filter(waits -> waits.size() >= MIN_SAMPLES)
        .findFirst()
        .map(waits -> Duration.ofSeconds(Collections.max(waits)))
        .orElse(null);
  }

  /** An hour either way, since a scheduled load does not always end within the same. */
  private List<Activity> around(int daysApart, int count) {
    ZonedDateTime last = Instant.ofEpochMilli(history.lastMs()).atZone(zone);
    return IntStream.rangeClosed(1, count)
        .mapToLong(step -> last.minusDays((long) step * daysApart).toInstant().toEpochMilli())
        .mapToObj(timeMs -> history.between(timeMs - HOUR_MS, timeMs + 2 * HOUR_MS))
        .filter(Objects::nonNull)
        .toList();
  }
}
