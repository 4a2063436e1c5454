package dev.bergwatch.cli.inspect;

import dev.bergwatch.cli.options.TableArgument;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.connectors.catalog.CatalogStorage;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.parquet.ParquetFile;
import dev.bergwatch.connectors.parquet.UnreadableParquetException;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.Columns;
import java.nio.file.Files;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that say whose storage a Parquet file is in. It stays open while the command runs.
 */
public final class ParquetAccess implements AutoCloseable {
  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description =
          "Read the Parquet file as this table's: with the credentials that its catalog hands out, or from its local copy.")
  private @Nullable String table;

  @Option(
      names = "--catalog",
      paramLabel = "NAME",
      description =
          "Read the Parquet file with this catalog's storage properties. Implied if --config has one catalog.")
  private @Nullable String catalog;

  private Runnable release = () -> {};

  /**
   * Reads the file's footer.
   *
   * @throws UnreadableParquetException if it has none that can be used
   */
  public ParquetFile open(String path, Config config) {
    if (table != null && catalog != null) {
      throw CommandFailure.usage(
          "--table and --catalog each choose a storage.", "Give one of them.");
    }
    if (Locations.local(path).filter(Files::isDirectory).isPresent()) {
      throw CommandFailure.usage(
          path + " is a folder.",
          "Give one Parquet file; bergwatch inspect files lists a table's.");
    }
    try {
      if (table == null) {
        return ParquetFile.open(storage(path, config), path, config.masking());
      }
      TableArgument argument = TableArgument.of(table, config);
      release = argument::close;
      TableHead head = argument.open();
      // A copy's storage takes every path for one that the table records.
      boolean onDisk = Locations.local(path).filter(Files::exists).isPresent();
      return ParquetFile.open(
          onDisk ? TableFolder.storage() : head.storage(),
          path,
          underEveryName(config.masking(), head.metadata()));
    } catch (LostFileException e) {
      throw CommandFailure.notFound(
          Failures.describe(e) + ".",
          "Check the path; bergwatch inspect files lists a table's files.");
    }
  }

  public boolean given() {
    return table != null || catalog != null;
  }

  public static CommandFailure failure(String path, UnreadableParquetException cause) {
    return CommandFailure.failed(
        cause.fault().code(),
        "Cannot read %s: %s.".formatted(path, cause.getMessage()),
        cause.provesDamage()
            ? "Check that it is a whole Parquet file; inspect parquet --validate lists its faults."
            : "Use the engine that wrote it.");
  }

  /** A file keeps the column names of its time, and a masked column may have been renamed since. */
  private static Masking underEveryName(Masking masking, TableMetadata table) {
    Columns columns = Columns.of(table, masking);
    Stream<Glob> names =
        table.schemas().stream()
            .flatMap(schema -> schema.idToName().entrySet().stream())
            .distinct()
            .filter(column -> columns.column(column.getKey()).hidden())
            .map(column -> new Glob(column.getValue()));
    return new Masking(
        masking.enabled(),
        masking.patterns(),
        masking.allow(),
        Stream.concat(masking.columns().stream(), names).toList(),
        masking.hidesPartitions(),
        masking.hidesPaths());
  }

  private Storage storage(String path, Config config) {
    Set<String> names = config.catalogs().keySet();
    if (catalog == null && (names.isEmpty() || Locations.local(path).isPresent())) {
      return TableFolder.storage();
    }
    String name = catalog == null && names.size() == 1 ? names.iterator().next() : catalog;
    Map<String, String> properties = name == null ? null : config.catalogs().get(name);
    if (name == null || properties == null) {
      throw CommandFailure.usage(
          name == null
              ? "The configuration has several catalogs."
              : "There is no catalog " + name + ".",
          names.isEmpty()
              ? "Give its configuration with --config."
              : "Give --catalog one of: " + String.join(", ", names) + ".");
    }
    FileIO io = CatalogStorage.open(new ConfiguredCatalog(name, properties));
    release = io::close;
    return Storage.over(() -> io);
  }

  @Override
  public void close() {
    release.run();
  }
}
