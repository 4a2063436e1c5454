package dev.bergwatch.console.web;

import dev.bergwatch.analysis.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Figures that may be unknown, as a page shows them. */
public final class Shown {
  private static final String UNKNOWN = "–";

  private Shown() {}

  public static String number(@Nullable Long value) {
    return value == null ? UNKNOWN : Text.number(value);
  }

  public static String size(@Nullable Long bytes) {
    return bytes == null ? UNKNOWN : Text.size(bytes);
  }

  public static String percent(@Nullable Double share) {
    return share == null ? UNKNOWN : Text.percent(share);
  }

  public static String day(Instant time) {
    return LocalDate.ofInstant(time, ZoneOffset.UTC).toString();
  }

  /** For example {@code 5m ago}. */
  static String age(@Nullable Instant time, Instant now) {
    if (time == null) {
      return UNKNOWN;
    }
    Duration age = Duration.between(time, now);
    String length = Text.duration(age.abs());
    return age.abs().toSeconds() == 0
        ? "just now"
        : age.isNegative() ? "in " + length : length + " ago";
  }
}
