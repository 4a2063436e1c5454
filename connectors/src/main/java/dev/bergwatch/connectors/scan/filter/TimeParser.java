package dev.bergwatch.connectors.scan.filter;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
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
    TemporalAccessor parsed = LENIENT.parse(text.strip().replaceFirst("(?<=-\\d\\d) ", "T"));
    return OffsetDateTime.of(
            LocalDate.from(parsed),
            Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIN),
            Objects.requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC))
        .toInstant();
  }
}
