package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.model.event.Alert;
import java.util.Locale;

/** How urgent an alert is, least first. */
public enum Severity {
  INFO,
  WARNING,
  CRITICAL;

  public static Severity of(Alert alert) {
    return valueOf(alert.severity().toUpperCase(Locale.ROOT));
  }

  public String label() {
    return Values.name(this);
  }
}
