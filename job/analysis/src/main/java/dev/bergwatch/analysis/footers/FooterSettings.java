package dev.bergwatch.analysis.footers;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.policy.Glob;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * The {@code footers} section of the configuration.
 *
 * @param tables globs over {@code catalog.namespace.table}; with none, no footer is read
 * @param sampleRate the share of new files to read
 * @param concurrency the most reads at once, per subtask
 * @param queue the most files that wait for a read, per subtask; further ones are skipped
 * @param timeout for the wait and the read together
 */
public record FooterSettings(
    List<Glob> tables, double sampleRate, int concurrency, int queue, Duration timeout)
    implements Serializable {

  /** Rejects the settings under which no file could ever be read. */
  public static FooterSettings read(Section section, WatchSettings watch) {
    if (section.present()) {
      section.require("tables");
    }
    FooterSettings settings =
        new FooterSettings(
            section.tables("tables", List.of()),
            section.decimal("sample-rate", 1, 0, 1),
            section.integer("concurrency", 4, 1, 64),
            section.integer("queue", 256, 0, 10_000),
            section.interval("timeout", Duration.ofMinutes(1)));

    boolean fileEvents =
        watch.tail().files() == FileDetail.EVENTS
            || watch.overrides().entries().stream()
                .anyMatch(other -> other.files() == FileDetail.EVENTS);
    if (settings.enabled() && !fileEvents) {
      section.problem("needs file events. Set watch.files to events, or remove this section.");
    }
    if (settings.enabled() && watch.tail().masking().hidesPaths()) {
      section.problem("needs the files' paths, which masking hides. Keep one of the two.");
    }
    if (settings.sampleRate() == 0) {
      section.noEffect("its sample-rate is 0. Raise that, or remove this section.");
    }
    return settings;
  }

  public boolean enabled() {
    return !tables.isEmpty();
  }

  /** By the event's id, so that a file that is sent again is sampled as it was before. */
  public boolean samples(Event event) {
    return Integer.toUnsignedLong(event.id().hashCode() * 0x9E3779B9) < sampleRate * 0x1p32;
  }
}
