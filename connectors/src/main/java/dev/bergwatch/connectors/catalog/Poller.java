package dev.bergwatch.connectors.catalog;

import org.apache.iceberg.catalog.Catalog;
import org.jspecify.annotations.Nullable;

/** A connected catalog, with the cheapest way it offers to tell that a table has not changed. */
interface Poller {
  Catalog catalog();

  /**
   * Safe for many threads.
   *
   * @throws NoSuchTableException if the catalog knows no such table
   */
  Poll poll(TableName name, @Nullable String token);

  /** Forgets any token that outlives the connection, since the catalog has refused it. */
  default void signOut() {}
}
