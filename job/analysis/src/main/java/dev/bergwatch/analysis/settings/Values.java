package dev.bergwatch.analysis.settings;

import dev.bergwatch.connectors.scan.filter.TimeParser;
import dev.bergwatch.connectors.tail.Start;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Durations, sizes, times and the like, as people write them in a file or on the command line. Each
 * method throws {@link IllegalArgumentException} saying what it expected, without the text.
 */
public final class Values {
  private static final Duration LONGEST = Duration.ofDays(36_500);
  private static final Pattern AMOUNT =
      Pattern.compile("\\s*(\\d{1,19}(?:\\.\\d{1,9})?)\\s*([a-z]*)\\s*");
  private static final Pattern SIZE_UNIT = Pattern.compile("|b|bytes?|([kmgt])(i?b)?");

  private Values() {}

  /**
   * Reads {@code 500ms}, {@code 30 s}, {@code 1h30m}, {@code 2 days}, {@code PT30S} or {@code 0}.
   */
  public static Duration duration(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    try {
      Duration duration = lower.startsWith("p") ? Duration.parse(lower) : sumOfParts(lower);
      if (duration.isNegative() || duration.compareTo(LONGEST) > 0) {
        throw new DateTimeException("out of range");
      }
      return duration;
    } catch (DateTimeException | ArithmeticException e) {
      throw new IllegalArgumentException("expected a duration such as 500ms, 30s, 5m, 2h or 7d");
    }
  }

  /** A duration of at least a millisecond. */
  public static Duration interval(String text) {
    Duration interval = duration(text);
    if (interval.toMillis() == 0) {
      throw new IllegalArgumentException("expected a duration above zero, such as 1s");
    }
    return interval;
  }

  /** The shortest exact text that {@link #duration} reads back, to the millisecond. */
  public static String text(Duration duration) {
    long millis = duration.toMillis();
    for (String unit : List.of("d", "h", "m", "s")) {
      if (millis != 0 && millis % millisIn(unit) == 0) {
        return millis / millisIn(unit) + unit;
      }
    }
    return millis == 0 ? "0s" : millis + "ms";
  }

  /** Reads {@code 4096}, {@code 128MB} or {@code 1.5 GiB}. Units are powers of 1024, as Flink's. */
  public static long bytes(String text) {
    Matcher amount = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
    if (amount.matches()) {
      Matcher unit = SIZE_UNIT.matcher(amount.group(2));
      if (unit.matches()) {
        int power = unit.group(1) == null ? 0 : "kmgt".indexOf(unit.group(1)) + 1;
        BigDecimal bytes =
            new BigDecimal(amount.group(1)).multiply(BigDecimal.valueOf(1L << (10 * power)));
        if (bytes.toBigInteger().bitLength() < Long.SIZE) {
          return bytes.longValue();
        }
      }
    }
    throw new IllegalArgumentException("expected a size such as 4096, 512KB or 128MB");
  }

  /** Reads a date, a time (UTC unless it has an offset), or milliseconds since 1970. */
  public static Instant time(String text) {
    String time = text.strip().replaceAll(" +", " ").replaceFirst("(?i) ?UTC$", "Z");
    try {
      if (time.matches("\\d{12,15}")) {
        return Instant.ofEpochMilli(Long.parseLong(time));
      }
      if (!time.matches("\\d{4}-.*")) {
        throw new DateTimeException("no year");
      }
      return TimeParser.parse(time);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "expected a time such as 2026-01-31 or 2026-01-31T12:00:00Z");
    }
  }

  public static ZoneId zone(String text) {
    try {
      return ZoneId.of(text.strip());
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("expected a time zone such as UTC or Europe/Berlin", e);
    }
  }

  /** Reads {@code latest}, {@code earliest}, {@code inventory} or a time. */
  public static Start start(String text) {
    try {
      return switch (text.strip().toLowerCase(Locale.ROOT)) {
        case "latest" -> Start.LATEST;
        case "earliest" -> Start.EARLIEST;
        case "inventory" -> Start.INVENTORY;
        default -> Start.at(time(text));
      };
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "expected latest, earliest, inventory or a time such as 2026-01-31T12:00:00Z");
    }
  }

  /** Reads a constant by its {@link #name}, whatever the case and the separators. */
  public static <E extends Enum<E>> E choice(String text, Class<E> type) {
    List<E> choices = List.of(type.getEnumConstants());
    return choices.stream()
        .filter(choice -> Spelling.fold(choice.name()).equals(Spelling.fold(text)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "expected one of "
                        + choices.stream().map(Values::name).collect(Collectors.joining(", "))));
  }

  /** A constant as it is written in the file: {@code at-least-once}. */
  public static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Reads true, yes or on, and their opposites, in any case. */
  public static boolean flag(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new IllegalArgumentException("expected true or false");
    };
  }

  /** Reads a whole number within bounds, both included. */
  public static long whole(String text, long min, long max) {
    String digits = text.strip().replace("_", "");
    if (digits.matches("[-+]?\\d{1,18}")) {
      long value = Long.parseLong(digits);
      if (value >= min && value <= max) {
        return value;
      }
    }
    throw new IllegalArgumentException(
        "expected a whole number "
            + (max >= Integer.MAX_VALUE ? "of at least " + min : "from " + min + " to " + max));
  }

  public static double decimal(String text, double min, double max) {
    if (text.strip().matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")) {
      double value = Double.parseDouble(text);
      if (value >= min && value <= max) {
        return value;
      }
    }
    throw new IllegalArgumentException("expected a number from " + min + " to " + max);
  }

  private static Duration sumOfParts(String text) {
    if (text.equals("0")) {
      return Duration.ZERO;
    }
    Matcher part = AMOUNT.matcher(text);
    BigDecimal millis = BigDecimal.ZERO;
    int end = 0;
    do {
      if (!part.region(end, text.length()).lookingAt()) {
        throw new DateTimeException("no amount");
      }
      millis =
          millis.add(
              new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(millisIn(part.group(2)))));
      end = part.end();
    } while (end < text.length());
    return Duration.ofMillis(millis.toBigInteger().longValueExact());
  }

  private static long millisIn(String unit) {
    return switch (unit) {
      case "ms", "milli", "millis", "millisecond", "milliseconds" -> 1;
      case "s", "sec", "secs", "second", "seconds" -> 1_000;
      case "m", "min", "mins", "minute", "minutes" -> 60_000;
      case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
      case "d", "day", "days" -> 86_400_000;
      case "w", "week", "weeks" -> 604_800_000;
      default -> throw new DateTimeException("no unit");
    };
  }
}
