package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.Storage;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/**
 * For catalogs that store a pointer to the metadata file: JDBC, Hive, Glue and Nessie. Their only
 * public way to the pointer also reads the file, so {@link PointerFileIO} stops them just before.
 */
record PointerPoller(Catalog catalog) implements Poller {

  @Override
  public Poll poll(TableName name, @Nullable String token) {
    try {
      return new Poll.Found(LoadingPoller.load(catalog, name), null);
    } catch (PointerFileIO.Pointer pointer) {
      if (pointer.location().equals(token)) {
        return new Poll.Unchanged();
      }
      if (isMetadataTable(name, pointer.location())) {
        return new Poll.Missing();
      }
      Storage storage = Storage.over(pointer::io);
      return new Poll.Found(
          new TableHead(name, MetadataFiles.read(storage, pointer.location()), storage),
          pointer.location());
    }
  }

  @Override
  public ViewCatalog views() {
    if (catalog instanceof JdbcCatalog jdbc) {
      try {
        // It reveals its schema's version in no other way. Neither version asks the database here.
        jdbc.loadView(TableIdentifier.of("no_namespace"));
      } catch (UnsupportedOperationException versionZero) {
        throw new NoViewsException(
            "its database has Iceberg's JDBC schema V0, which holds no views");
      } catch (NoSuchViewException expected) {
        return jdbc;
      }
    }
    return Poller.super.views();
  }

  @Override
  public @Nullable ViewMetadata pollView(TableName name, @Nullable String knownFile) {
    try {
      return Poller.super.pollView(name, knownFile);
    } catch (PointerFileIO.Pointer pointer) {
      return pointer.location().equals(knownFile)
          ? null
          : MetadataFiles.readView(Storage.over(pointer::io), pointer.location());
    }
  }

  /** Asked for a missing {@code db.t.files}, a catalog follows the pointer of {@code db.t}. */
  private boolean isMetadataTable(TableName name, String location) {
    if (MetadataTableType.from(name.identifier().name()) == null || name.namespace().size() < 2) {
      return false;
    }
    try {
      catalog.loadTable(new TableName(name.catalog(), name.namespace()).identifier());
      return false;
    } catch (PointerFileIO.Pointer base) {
      return base.location().equals(location);
    } catch (NoSuchTableException e) {
      return false;
    }
  }
}
