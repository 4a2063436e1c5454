package dev.bergwatch.analysis.quality;

import dev.bergwatch.connectors.scan.filter.TimeParser;
import dev.bergwatch.model.event.ColumnTotal;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A rule's {@code min} or {@code max}: either a number or a time. */
record Limit(String text, @Nullable BigDecimal number, @Nullable Instant time)
    implements Serializable {
  /** A comma is refused: it separates thousands for some, and decimals for others. */
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d{1,40}(\\.\\d{0,40})?|\\.\\d{1,40})([eE][-+]?\\d{1,3})?");

  static Limit parse(String written) {
    String text = written.strip();
    String plain = text.replace("_", "");
    if (NUMBER.matcher(plain).matches()) {
      return new Limit(plain, new BigDecimal(plain), null);
    }
    try {
      return new Limit(text, null, TimeParser.parse(text));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "expected a number such as 1000000.5, or a time such as 2026-01-31", e);
    }
  }

  boolean fits(ColumnTotal column) {
    return number != null ? BoundValues.holdsNumbers(column) : BoundValues.holdsTimes(column);
  }

  /** Positive if the bound of a column that {@link #fits} is above this limit. */
  int compareBound(String bound) {
    return number != null
        ? BoundValues.compare(bound, number)
        : TimeParser.parse(bound).compareTo(time);
  }

  /** Whether some value lies between this minimum and that maximum. */
  boolean canPrecede(Limit max) {
    return number != null
        ? max.number != null && number.compareTo(max.number) <= 0
        : time != null && max.time != null && !time.isAfter(max.time);
  }
}
