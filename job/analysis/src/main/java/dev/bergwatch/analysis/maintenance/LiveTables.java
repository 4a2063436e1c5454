package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Loads the tables that the job has questions about, and examines them, on threads of its own. */
public final class LiveTables implements AutoCloseable {
  private final Map<String, CatalogClient> clients = new HashMap<>();
  private final MaintenancePlanner examiner;
  private final ExecutorService pool;

  public LiveTables(
      List<ConfiguredCatalog> catalogs, MaintenancePlanner examiner, ExecutorService pool) {
    catalogs.forEach(
        catalog -> clients.put(catalog.name(), CatalogClient.open(catalog.name(), catalog)));
    this.examiner = examiner;
    this.pool = pool;
  }

  /** Returns at once. The ledger is not read after that. */
  Future<MaintenancePlan> ask(MaintenanceState ledger, PlanScope question) {
    TableName name = TableName.parse(ledger.catalog, ledger.subject);
    String uuid = ledger.uuid;
    long versionMs = ledger.versionMs;
    return pool.submit(
        () -> {
          TableHead head = load(name, uuid);
          if (head.metadata().lastUpdatedMillis() < versionMs) {
            throw new IllegalStateException(
                "The catalog served an older version than it did before");
          }
          return examiner.examine(head, question);
        });
  }

  private TableHead load(TableName name, @Nullable String uuid) {
    CatalogClient client = clients.get(name.catalog());
    if (client == null) {
      throw new IllegalStateException("Its catalog is no longer configured");
    }
    // An event's subject does not tell the dots within a name from those between names.
    return find(client, name, uuid)
        .or(
            () ->
                client.list(name.key()::startsWith).tables().stream()
                    .filter(listed -> listed.key().equals(name.key()) && !listed.equals(name))
                    .flatMap(listed -> find(client, listed, uuid).stream())
                    .findFirst())
        .orElseThrow(
            () ->
                new IllegalStateException("It is gone, or its name now belongs to another table"));
  }

  private static Optional<TableHead> find(
      CatalogClient client, TableName name, @Nullable String uuid) {
    return client.poll(name, null) instanceof Poll.Found found
            && (uuid == null || uuid.equals(found.head().uuid()))
        ? Optional.of(found.head())
        : Optional.empty();
  }

  @Override
  public void close() {
    pool.shutdownNow();
    clients.values().forEach(CatalogClient::close);
  }
}
