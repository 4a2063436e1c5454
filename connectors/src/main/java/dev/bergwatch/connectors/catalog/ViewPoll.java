package dev.bergwatch.connectors.catalog;

import org.apache.iceberg.view.ViewMetadata;

/** A catalog's answer to "has this view changed?". */
public sealed interface ViewPoll {
  /** Its metadata is still in the known file. */
  record Unchanged() implements ViewPoll {}

  /** The catalog knows no such view. One such answer does not prove a drop. */
  record Missing() implements ViewPoll {}

  /** Its metadata now. */
  record Found(ViewMetadata head) implements ViewPoll {}
}
