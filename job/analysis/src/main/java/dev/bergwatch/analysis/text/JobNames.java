package dev.bergwatch.analysis.text;

import java.util.regex.Pattern;

/** The names of writers' jobs. */
public final class JobNames {
  /**
   * What schedulers append to an application's name: UUIDs, dates with their times, long numbers.
   */
  private static final Pattern PER_RUN =
      Pattern.compile(
          "[ _.:-]{0,2}(\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"
              + "|\\d{4}[-_/]\\d\\d[-_/]\\d\\d([T _-]\\d\\d[\\d:.+Z-]*)?"
              + "|\\d{8,}([T_-]\\d{4,}Z?)?)");

  private JobNames() {}

  /** The part of a name that is the same in every run. It may be empty. */
  public static String withoutRun(String name) {
    return PER_RUN.matcher(name).replaceAll("");
  }
}
