package dev.bergwatch.analysis.anomalies;

import com.google.common.math.Quantiles;
import dev.bergwatch.analysis.anomalies.HourlyHistory.Activity;
import dev.bergwatch.analysis.feed.Findings;
import dev.bergwatch.analysis.feed.Findings.Finding;
import dev.bergwatch.analysis.text.Text;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Judges the rows of the period that holds a table's last commit: its hour or, for a table that is
 * loaded less often, its day. A period without rows is {@link Rhythm}'s to judge.
 */
final class Volume {
  private static final String TOO_FEW = "too few rows";
  private static final String TOO_MANY = "too many rows";

  private static final int MIN_SAMPLES = 4;

  /** The usual threshold for an outlier, in median absolute deviations scaled to a normal's. */
  private static final double DEVIATIONS = 3.5 * 1.4826;

  /** Counts vary by their square root even where nothing has changed. */
  private static final double COUNT_DEVIATIONS = 4;

  /** The least share by which a period must differ. Whole days vary less than hours do. */
  private static final double FLOOR = 0.5;

  private static final double FLOOR_OF_A_WEEKDAY = 0.25;
  private static final int MAX_BACKLOG_PERIODS = 168;

  private final HourlyHistory history;
  private final ChronoUnit unit;
  private final ZonedDateTime start;

  /** The rows that a period has on other days, and the range that is no anomaly. */
  private record Usual(double rows, double low, double high, long mostLoads) {}

  Volume(HourlyHistory history, ZoneId zone) {
    this.history = history;
    this.unit = history.loadsHourly() ? ChronoUnit.HOURS : ChronoUnit.DAYS;
    // The history has whole hours of UTC, also where the zone is half an hour off.
    ZonedDateTime hour =
        Instant.ofEpochMilli(history.lastMs()).truncatedTo(ChronoUnit.HOURS).atZone(zone);
    this.start =
        unit == ChronoUnit.HOURS ? hour : hour.truncatedTo(unit).plusMinutes(hour.getMinute());
  }

  long endMs() {
    return millis(start.plus(1, unit));
  }

  /** Before the period has ended, too few rows count only once it has had all its usual loads. */
  void judge(boolean ended, Findings findings) {
    Activity seen = activityOf(start);
    Usual usual = usualAt(start, 1);
    if (seen == null || usual == null || seen.rows() == 0) {
      return;
    }
    boolean whole = ended || seen.loads() >= usual.mostLoads();
    if (seen.rows() > usual.high() || (whole && seen.rows() < usual.low())) {
      double variation = variation();
      Usual widened = Objects.requireNonNull(usualAt(start, variation));
      if (seen.rows() < widened.low()) {
        report(TOO_FEW, TOO_MANY, seen, widened, findings);
        return;
      } else if (seen.rows() > widened.high() + backlog()) {
        report(TOO_MANY, TOO_FEW, seen, widened, findings);
        return;
      }
    }
    if (whole) {
      String message = describe(seen) + ", which is no anomaly";
      findings.ended(TOO_FEW, message);
      findings.ended(TOO_MANY, message);
    }
  }

  private void report(String kind, String opposite, Activity seen, Usual usual, Findings findings) {
    long expected = Math.round(usual.rows());
    findings.ended(opposite, describe(seen));
    findings.holds(
        kind,
        new Finding(
            "rows",
            "%s; expected about %s, from %s to %s"
                .formatted(
                    describe(seen),
                    Text.number(expected),
                    Text.number(Math.max(0, Math.round(usual.low()))),
                    Text.number(Math.round(usual.high()))),
            Long.toString(expected),
            Long.toString(seen.rows())));
  }

  private String describe(Activity seen) {
    return "The %s from %s brought %s"
        .formatted(
            unit == ChronoUnit.HOURS ? "hour" : "day",
            start.toInstant(),
            Text.count(seen.rows(), "row"));
  }

  /**
   * From the same period of earlier weeks. Until there are enough, anything goes that this time of
   * day has seen on any day.
   *
   * @param variation a factor within which no difference counts
   */
  private @Nullable Usual usualAt(ZonedDateTime period, double variation) {
    List<Activity> weeks = earlier(period, 7, HourlyHistory.WEEKS);
    boolean weekly = weeks.size() >= MIN_SAMPLES;
    List<Activity> samples = weekly ? weeks : earlier(period, 1, HourlyHistory.DAYS);
    if (samples.size() < MIN_SAMPLES) {
      return null;
    }
    List<Long> rows = samples.stream().map(Activity::rows).toList();
    double median = Quantiles.median().compute(rows);
    double least = weekly ? median : Collections.min(rows);
    double most = weekly ? median : Collections.max(rows);
    double deviation =
        weekly
            ? Quantiles.median().compute(rows.stream().map(n -> Math.abs(n - median)).toList())
            : 0;
    double noise = Math.max(DEVIATIONS * deviation, COUNT_DEVIATIONS * Math.sqrt(least));
    double floor = weekly && unit == ChronoUnit.DAYS ? FLOOR_OF_A_WEEKDAY : FLOOR;
    return new Usual(
        median,
        Math.min(least - noise, least * Math.min(1 - floor, 1 / variation)),
        Math.max(most + noise, most * Math.max(1 + floor, variation)),
        samples.stream().mapToLong(Activity::loads).max().orElseThrow());
  }

  private List<Activity> earlier(ZonedDateTime period, int daysApart, int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(step -> activityOf(period.minusDays((long) step * daysApart)))
        .filter(activity -> activity != null && activity.rows() > 0)
        .toList();
  }

  /**
   * How bursty the table is: the square of the factor by which one period in ten differs from the
   * same of the week before.
   */
  private double variation() {
    List<Double> factors = new ArrayList<>();
    ZonedDateTime oldest = start.minusWeeks(HourlyHistory.WEEKS - 1);
    for (ZonedDateTime at = start.minus(1, unit); !at.isBefore(oldest); at = at.minus(1, unit)) {
      Activity one = activityOf(at);
      Activity other = activityOf(at.minusWeeks(1));
      if (one != null && other != null && one.rows() > 0 && other.rows() > 0) {
        factors.add(
            (double) Math.max(one.rows(), other.rows()) / Math.min(one.rows(), other.rows()));
      }
    }
    // Among fewer, a single anomaly would be that one in ten.
    return factors.size() < 12
        ? 1
        : Math.pow(Quantiles.percentiles().index(90).compute(factors), 2);
  }

  /** The rows that a writer still owes after the unusual periods just before this one. */
  private double backlog() {
    double owed = 0;
    for (int back = 1; back <= MAX_BACKLOG_PERIODS; back++) {
      ZonedDateTime at = start.minus(back, unit);
      Usual usual = usualAt(at, 1);
      Activity seen = activityOf(at);
      long rows = seen == null ? 0 : seen.rows();
      Activity weekBefore = activityOf(at.minusWeeks(1));
      boolean dayOff = rows == 0 && weekBefore != null && weekBefore.rows() == 0;
      if (usual != null && !dayOff) {
        if (rows > 0 && rows >= usual.low() && rows <= usual.high()) {
          break;
        }
        owed += usual.rows() - rows;
      }
    }
    return Math.max(0, owed);
  }

  private @Nullable Activity activityOf(ZonedDateTime period) {
    return history.between(millis(period), millis(period.plus(1, unit)));
  }

  private static long millis(ZonedDateTime time) {
    return time.toInstant().toEpochMilli();
  }
}
