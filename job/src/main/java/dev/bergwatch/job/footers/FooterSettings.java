package dev.bergwatch.job.footers;

import dev.bergwatch.job.config.Section;
import java.io.Serializable;

/** The {@code footers} section of the configuration. */
public record FooterSettings() implements Serializable {
  public static FooterSettings read(Section section) {
    return new FooterSettings();
  }
}
