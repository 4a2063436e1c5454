package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.manifest.PlannerTable;
import dev.bergwatch.connectors.storage.ParseMemory;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.connectors.storage.TablePaths;
import dev.bergwatch.model.digest.VersionRef;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A table as it was just now: its newest version, and the means to read its files. */
public record TableHead(TableName name, TableVersion version, Storage storage) {

  public TableHead {
    storage.resolveAgainst(new TablePaths(version.ref().location(), version.metadata().location()));
  }

  public TableMetadata metadata() {
    return version.metadata();
  }

  public @Nullable String uuid() {
    return metadata().uuid();
  }

  /** For Iceberg's planners. Its scans can filter by partition only: see {@link PlannerTable}. */
  public Table table() {
    return new PlannerTable(name.key(), metadata(), storage);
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

  /** The same, unless the memory budget has no room free for it. */
  public Optional<ParseMemory.Held<TableVersion>> readAhead(VersionRef ref) {
    return ref.identity() == version.ref().identity()
        ? Optional.of(new ParseMemory.Held<>(version, 0))
        : ParseMemory.ifFree(storage.memory(), () -> MetadataFiles.read(storage, ref.location()));
  }
}
