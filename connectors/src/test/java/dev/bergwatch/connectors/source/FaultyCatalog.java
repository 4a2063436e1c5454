package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/** Iceberg's in-memory catalog, whose listing, loads and files fail when a test says so. */
final class FaultyCatalog extends InMemoryCatalog implements CatalogLoader {
  static final String LISTING = "listing";
  static final String STORAGE = "storage";

  /** {@link #LISTING}, {@link #STORAGE}, and names of tables. */
  final Set<String> failing = ConcurrentHashMap.newKeySet();

  /** A refresh parses only a new version, and parsing is most of a simulation's time. */
  private final Map<TableIdentifier, TableOperations> operations = new ConcurrentHashMap<>();

  FaultyCatalog() {
    initialize(Lake.NAME, Map.of("warehouse", "memory://" + UUID.randomUUID()));
    createNamespace(Namespace.of("db"));
  }

  /** For writers, whom no fault touches. */
  TestTable open(TableIdentifier id) {
    return new TestTable(this, id, super.loadTable(id));
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    check(LISTING);
    return super.listTables(namespace);
  }

  @Override
  public Table loadTable(TableIdentifier id) {
    check(id.name());
    FileIO io =
        new InMemoryFileIO() {
          @Override
          public InputFile newInputFile(String location) {
            check(STORAGE);
            return super.newInputFile(location);
          }
        };
    TableMetadata head =
        operations
            .computeIfAbsent(id, absent -> ((BaseTable) super.loadTable(id)).operations())
            .refresh();
    return new BaseTable(new StaticTableOperations(head, io), id.toString());
  }

  @Override
  public boolean dropTable(TableIdentifier id, boolean purge) {
    operations.remove(id);
    return super.dropTable(id, purge);
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    operations.remove(from);
    super.renameTable(from, to);
  }

  @Override
  public Catalog loadCatalog() {
    return this;
  }

  @Override
  public CatalogLoader clone() {
    return this;
  }

  /** Its tables outlive each run of the source. */
  @Override
  public void close() {}

  private void check(String what) {
    if (failing.contains(what)) {
      throw new ServiceUnavailableException("%s is unavailable", what);
    }
  }
}
