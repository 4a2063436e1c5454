package dev.bergwatch.connectors.catalog;

import org.jspecify.annotations.Nullable;

/** A catalog's answer to "has this table changed?". */
public sealed interface Poll {
  /** The table is as it was when the token was issued. */
  record Unchanged() implements Poll {}

  /** The catalog knows no such table. One such answer does not prove a drop. */
  record Missing() implements Poll {}

  /**
   * The table's head, which may or may not be new.
   *
   * @param token to pass to the next poll; all that needs keeping of an idle table
   */
  record Found(TableHead head, @Nullable String token) implements Poll {}
}
