package dev.bergwatch.analysis.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Values as people read them. Nothing here depends on the locale. */
public final class Text {
  private static final List<String> SIZE_UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private Text() {}

  /**
   * Spells out what a terminal would obey: control characters, line separators, and the marks that
   * turn the writing direction. The escapes are JSON's, so compact JSON stays the same JSON.
   */
  public static String safe(String text) {
    if (text.chars().noneMatch(Text::isUnsafe)) {
      return text;
    }
    StringBuilder safe = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> safe.append("\\n");
        case '\r' -> safe.append("\\r");
        case '\t' -> safe.append("\\t");
        default -> safe.append(isUnsafe(c) ? "\\u" + HexFormat.of().toHexDigits(c) : c);
      }
    }
    return safe.toString();
  }

  /** At most so many characters, the last being an ellipsis if some were cut. */
  public static String shorten(String text, int characters) {
    return text.codePointCount(0, text.length()) <= characters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, characters - 1)) + "…";
  }

  /** To four significant digits, as in {@code 0.0125}. */
  public static String ratio(double share) {
    return BigDecimal.valueOf(share).round(new MathContext(4)).stripTrailingZeros().toPlainString();
  }

  /** For example {@code 1.25%}. */
  public static String percent(double share) {
    return ratio(100 * share) + "%";
  }

  /** For example {@code 512 B} or {@code 1.5 MiB}. */
  public static String size(long bytes) {
    if (bytes > -1024 && bytes < 1024) {
      return bytes + " B";
    }
    double amount = bytes / 1024.0;
    int unit = 0;
    while (Math.abs(amount) >= 1023.95) {
      amount /= 1024;
      unit++;
    }
    return String.format(Locale.ROOT, "%.1f %s", amount, SIZE_UNITS.get(unit));
  }

  /** For example {@code 1,234,567}. */
  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** For example {@code 1 file} or {@code 1,200 files}. */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  /** A constant as words: {@code made optional}. */
  public static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** For example {@code region=eu/day=2026-01-31}. */
  public static String pairs(Map<String, ?> values, String separator) {
    return values.entrySet().stream().map(Object::toString).collect(Collectors.joining(separator));
  }

  /** The first few, and how many more: {@code a, b and 3 more}. */
  public static <T> String firstOf(List<T> items, int limit, Function<T, String> words) {
    String first = items.stream().limit(limit).map(words).collect(Collectors.joining(", "));
    return items.size() > limit ? first + " and " + (items.size() - limit) + " more" : first;
  }

  /** To the second, in UTC: {@code 2026-01-31 12:00:00}. */
  public static String time(long epochMs) {
    return SECONDS.format(Instant.ofEpochMilli(epochMs));
  }

  /** Rounded down to one unit: {@code 45s}, {@code 12m}, {@code 30h}, {@code 9d}. */
  public static String duration(Duration duration) {
    if (duration.toDays() >= 2) {
      return duration.toDays() + "d";
    } else if (duration.toHours() >= 2) {
      return duration.toHours() + "h";
    }
    if (duration.toMillis() > 0 && duration.toSeconds() == 0) {
      return duration.toMillis() + "ms";
    }
    return duration.toMinutes() >= 2 ? duration.toMinutes() + "m" : duration.toSeconds() + "s";
  }

  /** The columns that the text takes on a screen: two for East Asian letters, none for accents. */
  public static int width(String text) {
    return text.codePoints().map(Text::width).sum();
  }

  private static int width(int c) {
    if (c < 0x300) {
      return 1;
    }
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
      return 0;
    }
    boolean wide =
        Character.isIdeographic(c)
            || (c >= 0x3000 && c <= 0x30FF)
            || (c >= 0xAC00 && c <= 0xD7A3)
            || (c >= 0xFF01 && c <= 0xFF60)
            || (c >= 0x1F300 && c <= 0x1FAFF);
    return wide ? 2 : 1;
  }

  private static boolean isUnsafe(int c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
