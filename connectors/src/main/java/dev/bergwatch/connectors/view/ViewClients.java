package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.concurrent.MemoryBudget;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** A client for each catalog, since a view may read from any, and the tail that uses them. */
final class ViewClients implements AutoCloseable {
  private final Map<String, CatalogClient> clients = new LinkedHashMap<>();
  private final InputCatalog inputs;
  private final ViewTail tail;

  ViewClients(ViewSource source, MemoryBudget memory) {
    source
        .catalogs()
        .forEach((name, loader) -> clients.put(name, CatalogClient.open(name, loader)));
    this.inputs = new InputCatalog(clients, source.watch().tables(), memory);
    this.tail =
        new ViewTail(
            source.views(), source.watch().tail().masking(), Set.copyOf(clients.keySet()), inputs);
  }

  Collection<CatalogClient> all() {
    return clients.values();
  }

  InputCatalog inputs() {
    return inputs;
  }

  ViewTail tail() {
    return tail;
  }

  @Override
  public void close() {
    clients.values().forEach(CatalogClient::close);
  }
}
