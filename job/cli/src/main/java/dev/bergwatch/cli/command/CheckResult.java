package dev.bergwatch.cli.command;

import dev.bergwatch.connectors.storage.Failures;

/**
 * One line of {@code check}.
 *
 * @param kind {@code configuration}, {@code catalog}, {@code storage}, {@code table}, {@code view},
 *     {@code notification}, {@code detection}, {@code kafka}, {@code topic}, {@code webhook} or
 *     {@code receiver}
 */
record CheckResult(Status status, String kind, String name, String message) {

  enum Status {
    OK,
    WARNING,
    FAILED
  }

  static CheckResult ok(String kind, String name, String message) {
    return new CheckResult(Status.OK, kind, name, message);
  }

  static CheckResult warning(String kind, String name, String message) {
    return new CheckResult(Status.WARNING, kind, name, message);
  }

  static CheckResult failed(String kind, String name, String message) {
    return new CheckResult(Status.FAILED, kind, name, message);
  }

  static CheckResult failed(String kind, String name, Throwable cause) {
    return failed(kind, name, Failures.describe(cause));
  }
}
