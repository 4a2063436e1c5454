package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Numbers, durations and sizes in the unit that a property's name gives, as in {@code max-age-ms}.
 */
final class Amounts {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d{1,40}(\\.\\d{0,40})?|\\.\\d{1,40})");
  private static final Pattern TIME_UNIT =
      Pattern.compile("[-._](ms|millis|secs?|seconds|minutes|hours|days)$");

  private Amounts() {}

  /** Throws an {@link IllegalArgumentException} that says what it expected. */
  static BigDecimal of(String property, String text) {
    String plain = text.strip().replace("_", "");
    if (NUMBER.matcher(plain).matches()) {
      return new BigDecimal(plain);
    }
    Matcher unit = TIME_UNIT.matcher(property);
    if (unit.find()) {
      BigDecimal unitMs = BigDecimal.valueOf(Values.duration("1" + unit.group(1)).toMillis());
      return milliseconds(text).divide(unitMs, MathContext.DECIMAL128);
    }
    if (property.endsWith("bytes") || text.strip().matches("(?i).*(b|bytes?)")) {
      return BigDecimal.valueOf(Values.bytes(text));
    }
    try {
      return milliseconds(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "expected a number, a duration such as 7d, or a size such as 128MB", e);
    }
  }

  private static BigDecimal milliseconds(String text) {
    return BigDecimal.valueOf(Values.duration(text).toMillis());
  }
}
