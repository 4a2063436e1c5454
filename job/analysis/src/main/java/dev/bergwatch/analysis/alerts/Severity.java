package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.model.event.Alert;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** How urgent an alert is, least first. */
public enum Severity {
  INFO,
  WARNING,
  CRITICAL;

  public static Severity of(Alert alert) {
    return valueOf(alert.severity().toUpperCase(Locale.ROOT));
  }

  /** From 1; higher is more urgent. */
  public int rank() {
    return switch (this) {
      case INFO -> 1;
      case WARNING -> 2;
      case CRITICAL -> 3;
    };
  }

  public static Optional<Severity> ofRank(int rank) {
    return Stream.of(values()).filter(severity -> severity.rank() == rank).findAny();
  }

  public String label() {
    return Values.name(this);
  }
}
