package dev.bergwatch.model.value;

import java.time.LocalDate;

/** ISO 8601 text for counts of time since 1970, which may be negative. */
final class TimeText {
  static final int MICROS = 6;
  static final int NANOS = 9;

  private static final int SECONDS_PER_DAY = 86_400;

  private TimeText() {}

  static void year(long years, TextBuffer out) {
    long year = 1970 + years;
    if (year > 9999) {
      out.append('+').number(year);
    } else if (year < -9999) {
      out.number(year);
    } else if (year < 0) {
      out.append('-').digits(-year, 4);
    } else {
      out.digits(year, 4);
    }
  }

  static void month(long months, TextBuffer out) {
    year(Math.floorDiv(months, 12), out);
    out.pair('-', Math.floorMod(months, 12) + 1);
  }

  static void date(long days, TextBuffer out) {
    LocalDate date = LocalDate.ofEpochDay(days);
    year(date.getYear() - 1970L, out);
    out.pair('-', date.getMonthValue()).pair('-', date.getDayOfMonth());
  }

  static void hour(long hours, TextBuffer out) {
    date(Math.floorDiv(hours, 24), out);
    out.pair('-', Math.floorMod(hours, 24));
  }

  /** Returns false if the value is not a time of day. */
  static boolean time(long micros, TextBuffer out) {
    if (micros < 0 || micros >= SECONDS_PER_DAY * 1_000_000L) {
      return false;
    }
    clock((int) (micros / 1_000_000), micros % 1_000_000, MICROS, out);
    return true;
  }

  /** The precision is {@link #MICROS} or {@link #NANOS}. */
  static void timestamp(long ticks, int precision, TextBuffer out) {
    long perSecond = precision == MICROS ? 1_000_000 : 1_000_000_000;
    long seconds = Math.floorDiv(ticks, perSecond);
    date(Math.floorDiv(seconds, SECONDS_PER_DAY), out);
    out.append('T');
    clock(Math.floorMod(seconds, SECONDS_PER_DAY), ticks - seconds * perSecond, precision, out);
  }

  static void midnight(long days, TextBuffer out) {
    date(days, out);
    clock(0, 0, MICROS, out.append('T'));
  }

  private static void clock(int second, long fraction, int precision, TextBuffer out) {
    out.digits(second / 3600, 2).pair(':', second / 60 % 60).pair(':', second % 60);
    if (fraction != 0) {
      out.append('.').digits(fraction, precision);
    }
  }
}
