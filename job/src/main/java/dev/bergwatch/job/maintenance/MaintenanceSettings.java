package dev.bergwatch.job.maintenance;

import dev.bergwatch.job.config.Section;
import java.io.Serializable;

/** The {@code maintenance} section of the configuration. */
public record MaintenanceSettings() implements Serializable {
  public static MaintenanceSettings read(Section section) {
    return new MaintenanceSettings();
  }
}
