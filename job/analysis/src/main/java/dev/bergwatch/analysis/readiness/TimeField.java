package dev.bergwatch.analysis.readiness;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A partition field whose values are hours, days, months or years.
 *
 * @param pattern as {@link DateTimeFormatter} takes it
 */
record TimeField(String name, String pattern) {
  /** How events spell the values of Iceberg's time transforms, and dates. */
  private static final List<String> USUAL = List.of("uuuu-MM-dd-HH", "uuuu-MM-dd", "uuuu-MM");

  /** A year looks like any number, so it needs the name that Iceberg gives such a field. */
  static List<TimeField> candidates(String name) {
    List<String> patterns = name.endsWith("_year") ? List.of("uuuu") : USUAL;
    return patterns.stream().map(pattern -> new TimeField(name, pattern)).toList();
  }

  /** Returns the pattern if its values name a period. */
  static String checked(String pattern) {
    TimeField field = new TimeField("", pattern);
    ZoneId zone = ZoneId.of("UTC");
    try {
      // In the afternoon, and late in the month and the year, so that nothing defaults to it.
      Period sample = field.periodAt(Instant.parse("2026-11-23T17:45:00Z").toEpochMilli(), zone);
      if (!withoutLiterals(pattern).matches(".*[a-zA-Z&&[^uyMdH]].*")
          && field.periodOf(sample.value(zone), zone).equals(Optional.of(sample))) {
        return pattern;
      }
    } catch (DateTimeException | IllegalArgumentException malformed) {
      // Refused below, like one that is well formed and names no period.
    }
    throw new IllegalArgumentException(
        "expected a pattern of yyyy, MM, dd and HH, such as yyyyMMdd or yyyy-MM-dd'T'HH");
  }

  Optional<Period> periodOf(String value, ZoneId zone) {
    try {
      // By its start, since the hour that daylight saving time skips is no period of its own.
      return Optional.of(
          periodAt(from(LocalDateTime.parse(value, formatter()), zone).startMs(), zone));
    } catch (DateTimeException | ArithmeticException otherValue) {
      return Optional.empty();
    }
  }

  Period periodAt(long timeMs, ZoneId zone) {
    LocalDateTime hour = local(timeMs, zone).truncatedTo(ChronoUnit.HOURS);
    LocalDateTime day = hour.withHour(0);
    return from(
        switch (unit()) {
          case HOURS -> hour;
          case DAYS -> day;
          case MONTHS -> day.withDayOfMonth(1);
          default -> day.withDayOfYear(1);
        },
        zone);
  }

  String format(long startMs, ZoneId zone) {
    return formatter().format(local(startMs, zone));
  }

  private Period from(LocalDateTime start, ZoneId zone) {
    return new Period(
        start.atZone(zone).toInstant().toEpochMilli(),
        start.plus(1, unit()).atZone(zone).toInstant().toEpochMilli(),
        this);
  }

  private ChronoUnit unit() {
    String letters = withoutLiterals(pattern);
    if (letters.contains("H")) {
      return ChronoUnit.HOURS;
    } else if (letters.contains("d")) {
      return ChronoUnit.DAYS;
    }
    return letters.contains("M") ? ChronoUnit.MONTHS : ChronoUnit.YEARS;
  }

  private DateTimeFormatter formatter() {
    return new DateTimeFormatterBuilder()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.MONTH_OF_YEAR, 1)
        .parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
        .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
        .toFormatter(Locale.ROOT);
  }

  private static LocalDateTime local(long timeMs, ZoneId zone) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(timeMs), zone);
  }

  private static String withoutLiterals(String pattern) {
    return pattern.replaceAll("'[^']*'", "");
  }

  static void write(StateWriter out, TimeField field) {
    out.text(field.name).text(field.pattern);
  }

  static TimeField read(StateReader in) {
    return new TimeField(in.text(), in.text());
  }
}
