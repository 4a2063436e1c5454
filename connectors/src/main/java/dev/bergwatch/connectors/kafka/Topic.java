package dev.bergwatch.connectors.kafka;

import java.util.Locale;

/** The feeds that have a topic of their own, and the topic of commands. */
public enum Topic {
  /** Every table event, file events included. */
  FILES,
  /** The same without the events about single files, manifests and inventories. */
  CHANGES,
  ALERTS,
  MAINTENANCE,
  LINEAGE,
  /** Partitions that are ready, or late. */
  READINESS,
  /** Commands to the job. It is the one topic that the job reads and does not write. */
  CONTROL;

  /** The name in the configuration, and the default name after the prefix. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
