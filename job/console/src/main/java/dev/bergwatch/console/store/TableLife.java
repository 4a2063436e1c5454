package dev.bergwatch.console.store;

/** Whether a table is still there. The column {@code tables.state} holds these names. */
public enum TableLife {
  LIVE,
  DROPPED,
  /** Left out of the globs, or gone while the console missed events. */
  UNWATCHED
}
