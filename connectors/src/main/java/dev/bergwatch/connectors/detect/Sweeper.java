package dev.bergwatch.connectors.detect;

import org.apache.iceberg.catalog.Catalog;
import org.jspecify.annotations.Nullable;

/**
 * Reads the pointers of one kind of catalog. Iceberg has no public way to many pointers, so each
 * borrows the open catalog's private client, and with it its sign-in, timeouts and pool.
 */
interface Sweeper {
  /** Tells the pass what it finds, and finishes it. */
  Sweep sweep(Catalog catalog, Pass pass);

  /** Where the next sweep goes on from, if the catalog has a log. */
  default @Nullable String position() {
    return null;
  }
}
