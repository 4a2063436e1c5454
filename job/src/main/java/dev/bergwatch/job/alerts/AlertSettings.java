package dev.bergwatch.job.alerts;

import dev.bergwatch.job.config.Section;
import java.io.Serializable;

/** The {@code alerts} section of the configuration. */
public record AlertSettings() implements Serializable {
  public static AlertSettings read(Section section) {
    return new AlertSettings();
  }
}
