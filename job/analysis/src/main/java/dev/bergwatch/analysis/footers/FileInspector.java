package dev.bergwatch.analysis.footers;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.parquet.ParquetFault;
import dev.bergwatch.connectors.parquet.ParquetFile;
import dev.bergwatch.connectors.parquet.UnreadableParquetException;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.FileInspection;
import dev.bergwatch.model.policy.Masking;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a {@code file.added} event into a {@code file.inspected} one. Safe for many threads. */
public final class FileInspector implements AutoCloseable {
  private static final int MAX_TABLES_HELD = 16;

  /** Well below the life of the credentials that a catalog hands out with a table. */
  private static final Duration STORAGE_LIFE = Duration.ofMinutes(1);

  private final Map<String, CatalogClient> catalogs = new HashMap<>();
  private final Masking masking;
  private final Cache<String, Storage> storageByTable =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MAX_TABLES_HELD)
          .expireAfterWrite(STORAGE_LIFE)
          .build();

  /** The event is the inspection or, if the feed itself has failed, perhaps an alert. */
  public record Result(Outcome outcome, @Nullable Event event) {
    public static Result skipped(Outcome why) {
      return new Result(why, null);
    }
  }

  public FileInspector(List<ConfiguredCatalog> catalogs, Masking masking) {
    catalogs.forEach(
        catalog -> this.catalogs.put(catalog.name(), CatalogClient.open(catalog.name(), catalog)));
    this.masking = masking;
  }

  /** Throws when the catalog or the storage fails, which says nothing about the file. */
  public Result inspect(Event added, ChangeEvent cause) {
    FileInfo file = cause.data(FileInfo.class);
    if (!file.format().equals("parquet")) {
      return Result.skipped(Outcome.NOT_PARQUET);
    }
    Storage storage = storage(added.tableId(), cause);
    if (storage == null) {
      return Result.skipped(Outcome.EXPIRED);
    }
    FileInspection inspection;
    try (ParquetFile parquet = ParquetFile.open(storage, file.path(), masking)) {
      inspection = Inspections.of(file, parquet.footer(), parquet.checkFooter());
    } catch (UnreadableParquetException e) {
      if (!e.provesDamage()) {
        return Result.skipped(Outcome.OPAQUE);
      }
      inspection = Inspections.withoutFooter(file, e.fault());
    } catch (LostFileException e) {
      // Expiry deletes files rightly, and only after it has removed their snapshots.
      long snapshotId = Long.parseLong(file.snapshotId());
      if (head(cause).map(now -> now.metadata().snapshot(snapshotId)).isEmpty()) {
        return Result.skipped(Outcome.EXPIRED);
      }
      inspection =
          Inspections.withoutFooter(
              file, new ParquetFault("file_missing", "the file does not exist", null, null));
    }
    EventScope scope = EventScope.causedBy(added.tableId(), cause);
    // A file that is read again after a restart may have changed, and is then another event.
    List<String> codes = inspection.findings().stream().map(FileInspection.Finding::code).toList();
    return new Result(Outcome.INSPECTED, scope.event(EventType.FILE_INSPECTED, inspection, codes));
  }

  private @Nullable Storage storage(String tableId, ChangeEvent cause) {
    // Not Cache.get: a load that hangs must not hold up the table's other reads.
    Storage storage = storageByTable.getIfPresent(tableId);
    if (storage == null) {
      storage = head(cause).map(TableHead::storage).orElse(null);
      if (storage != null) {
        storageByTable.put(tableId, storage);
      }
    }
    return storage;
  }

  private Optional<TableHead> head(ChangeEvent cause) {
    CatalogClient catalog = requireNonNull(catalogs.get(cause.catalog()), "unknown catalog");
    return catalog.resolve(cause.subject(), cause.tableUuid());
  }

  @Override
  public void close() {
    catalogs.values().forEach(CatalogClient::close);
  }
}
