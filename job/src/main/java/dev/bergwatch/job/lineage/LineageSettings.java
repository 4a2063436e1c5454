package dev.bergwatch.job.lineage;

import dev.bergwatch.job.config.Section;
import java.io.Serializable;

/** The {@code lineage} section of the configuration. */
public record LineageSettings() implements Serializable {
  public static LineageSettings read(Section section) {
    return new LineageSettings();
  }
}
