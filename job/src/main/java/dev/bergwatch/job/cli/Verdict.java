package dev.bergwatch.job.cli;

import dev.bergwatch.connectors.storage.Failures;

/**
 * One line of {@code check}.
 *
 * @param kind {@code configuration}, {@code catalog}, {@code storage}, {@code table} or {@code
 *     kafka}
 */
record Verdict(Status status, String kind, String name, String message) {

  enum Status {
    OK,
    WARNING,
    FAILED
  }

  static Verdict ok(String kind, String name, String message) {
    return new Verdict(Status.OK, kind, name, message);
  }

  static Verdict warning(String kind, String name, String message) {
    return new Verdict(Status.WARNING, kind, name, message);
  }

  static Verdict failed(String kind, String name, Throwable cause) {
    return new Verdict(Status.FAILED, kind, name, Failures.describe(cause));
  }
}
