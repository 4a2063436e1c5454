package dev.bergwatch.connectors.catalog;

import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.ViewMetadata;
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

  /**
   * The same catalog, for its views.
   *
   * @throws NoViewsException if it keeps none
   */
  default ViewCatalog views() {
    if (catalog() instanceof ViewCatalog views) {
      return views;
    }
    throw new NoViewsException("this kind of catalog keeps no Iceberg views");
  }

  /**
   * A view's metadata; null if it is still in the known file.
   *
   * @throws NoSuchViewException if the catalog knows no such view
   */
  default @Nullable ViewMetadata pollView(TableName name, @Nullable String knownFile) {
    ViewMetadata head = ((BaseView) views().loadView(name.identifier())).operations().current();
    return knownFile != null && knownFile.equals(head.metadataFileLocation()) ? null : head;
  }

  /** Forgets any token that outlives the connection, since the catalog has refused it. */
  default void signOut() {}
}
