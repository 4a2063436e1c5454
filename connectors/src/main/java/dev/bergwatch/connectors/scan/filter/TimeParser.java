package dev.bergwatch.connectors.scan.filter;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;

/** Times as people type them. */
public final class TimeParser {
  private static final DateTimeFormatter LENIENT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[ ][XXXXX][XX][X]['['VV']']")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private TimeParser() {}

  /**
   * A date, or a date and a time, in UTC unless an offset follows.
   *
   * @throws java.time.DateTimeException if it is neither
   */
  public static Instant parse(String text) {
    return parse(text, ZoneOffset.UTC);
  }

  /** The same, with another zone for a time without an offset. */
  public static Instant parse(String text, ZoneId zone) {
    TemporalAccessor parsed = LENIENT.parse(text.strip().replaceFirst("(?<=-\\d\\d) ", "T"));
    return ZonedDateTime.of(
            LocalDate.from(parsed),
            Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIN),
            Objects.<ZoneId>requireNonNullElse(parsed.query(TemporalQueries.offset()), zone))
        .toInstant();
  }
}
