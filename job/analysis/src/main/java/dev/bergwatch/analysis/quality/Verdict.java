package dev.bergwatch.analysis.quality;

import org.jspecify.annotations.Nullable;

/**
 * How one commit did against one limit.
 *
 * @param limit the name of its setting
 * @param message for a failure, or why there is no telling; else empty
 */
public record Verdict(
    String limit, Outcome outcome, String expected, @Nullable String actual, String message) {

  /** Statistics can also leave the question open. */
  public enum Outcome {
    PASSED,
    FAILED,
    UNKNOWN
  }
}
