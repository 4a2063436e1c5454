package dev.bergwatch.job.alerts;

import dev.bergwatch.model.event.Alert;
import java.util.Locale;

/** How urgent an alert is, least first. */
enum Severity {
  INFO,
  WARNING,
  CRITICAL;

  static Severity of(Alert alert) {
    return valueOf(alert.severity().toUpperCase(Locale.ROOT));
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
