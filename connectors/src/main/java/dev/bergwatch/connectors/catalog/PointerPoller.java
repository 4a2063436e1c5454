package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.Storage;
import org.apache.iceberg.catalog.Catalog;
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
      Storage storage = Storage.over(pointer::io);
      return new Poll.Found(
          new TableHead(name, MetadataFiles.read(storage, pointer.location()), storage),
          pointer.location());
    }
  }
}
