package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.ParseMemory;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.digest.VersionRef;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A table as it was just now: its newest version, and the means to read its files. */
public record TableHead(TableName name, TableVersion version, Storage storage) {

  public TableMetadata metadata() {
    return version.metadata();
  }

  public @Nullable String uuid() {
    return metadata().uuid();
  }

  /**
   * For Iceberg's planners. It cannot be written to, and reports no scan metrics to the catalog.
   */
  public Table table() {
    return new BaseTable(
        new StaticTableOperations(metadata(), storage.io()), name.key(), report -> {});
  }

  /**
   * This or an older version of the table.
   *
   * @throws LostFileException if its file is gone or corrupt
   */
  public TableVersion read(VersionRef ref) {
    return ref.identity() == version.ref().identity()
        ? version
        : ParseMemory.charging(
            storage.memory(), 0, () -> MetadataFiles.read(storage, ref.location()));
  }
}
