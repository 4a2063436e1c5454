package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Loads the tables that are due for a check, and plans for them, on threads of its own. */
public final class LiveTables implements AutoCloseable {
  private final Map<String, CatalogClient> clients = new HashMap<>();
  private final MaintenancePlanner planner;
  private final ExecutorService pool;

  public LiveTables(
      List<ConfiguredCatalog> catalogs, MaintenancePlanner planner, ExecutorService pool) {
    catalogs.forEach(
        catalog -> clients.put(catalog.name(), CatalogClient.open(catalog.name(), catalog)));
    this.planner = planner;
    this.pool = pool;
  }

  /** Returns at once. The state is not read after that. */
  Future<MaintenancePlan> check(MaintenanceState state, PlanScope scope) {
    TableName name = TableName.parse(state.catalog, state.subject);
    String uuid = state.uuid;
    long versionMs = state.versionMs;
    return pool.submit(
        () -> {
          TableHead head = load(name, uuid);
          if (head.metadata().lastUpdatedMillis() < versionMs) {
            throw new IllegalStateException(
                "The catalog served an older version than it did before");
          }
          return planner.plan(head, scope);
        });
  }

  private TableHead load(TableName name, @Nullable String uuid) {
    CatalogClient client = clients.get(name.catalog());
    if (client == null) {
      throw new IllegalStateException("Its catalog is no longer configured");
    }
    return client
        .resolve(name.subject(), uuid)
        .orElseThrow(
            () ->
                new IllegalStateException("It is gone, or its name now belongs to another table"));
  }

  @Override
  public void close() {
    pool.shutdownNow();
    clients.values().forEach(CatalogClient::close);
  }
}
