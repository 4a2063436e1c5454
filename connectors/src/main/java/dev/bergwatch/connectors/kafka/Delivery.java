package dev.bergwatch.connectors.kafka;

/** What a consumer may find in a topic after the job has recovered from a failure. */
public enum Delivery {
  /** Every event, some of them again with the same id. Events are visible at once. */
  AT_LEAST_ONCE,
  /** Every event once, for {@code read_committed} consumers. Visible at the next checkpoint. */
  EXACTLY_ONCE
}
