package dev.bergwatch.connectors.tail;

/** How much is reported of a snapshot's files. */
public enum FileDetail {
  /** Manifests, files and partition totals. */
  EVENTS,
  /** Partition totals only. */
  TOTALS,
  /** Nothing: no manifest is read. */
  NONE
}
