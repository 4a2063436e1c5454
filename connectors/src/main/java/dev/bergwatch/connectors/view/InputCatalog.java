package dev.bergwatch.connectors.view;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.ParseMemory;
import dev.bergwatch.model.event.ViewResolved;
import dev.bergwatch.model.policy.TableFilter;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks up the tables and views that SQL names. One that the globs leave out is never asked for,
 * and one that cannot be read is unknown: it must not hold up the view's event. Safe for many
 * threads.
 */
final class InputCatalog {
  private static final Logger LOG = LoggerFactory.getLogger(InputCatalog.class);
  private static final long MAX_CACHED_CHARACTERS = 8 << 20;

  private final Map<String, CatalogClient> clients;
  private final TableFilter watched;
  private final MemoryBudget memory;
  private final Cache<String, Lookup> cache =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_CHARACTERS)
          .weigher(
              (String name, Lookup lookup) ->
                  name.length() + String.valueOf(lookup.input().schema()).length())
          .build();

  private record Lookup(ViewResolved.Input input, boolean failed) {}

  InputCatalog(Map<String, CatalogClient> clients, TableFilter watched, MemoryBudget memory) {
    this.clients = clients;
    this.watched = watched;
    this.memory = memory;
  }

  ViewResolved.Input lookUp(String name) {
    return cached(name).input();
  }

  /** Whether the catalog left open if the name exists. */
  boolean failed(String name) {
    return cached(name).failed();
  }

  boolean exists(String name) {
    return lookUp(name).schema() != null;
  }

  /** What was looked up may have changed since. */
  void forget() {
    cache.invalidateAll();
  }

  private Lookup cached(String name) {
    // Not computed inside the cache, where a hung load would hold up other names.
    Lookup lookup = cache.getIfPresent(name);
    if (lookup == null) {
      lookup = load(name);
      cache.put(name, lookup);
    }
    return lookup;
  }

  private Lookup load(String fullName) {
    ViewResolved.Input unknown = new ViewResolved.Input(fullName, null, null);
    String[] parts = fullName.split("\\.", 2);
    CatalogClient client = clients.get(parts[0]);
    if (client == null || parts.length < 2 || !watched.matches(fullName)) {
      return new Lookup(unknown, false);
    }
    TableName name = TableName.parse(parts[0], parts[1]);
    try (MemoryBudget.Lease lease = memory.lease()) {
      return new Lookup(
          ParseMemory.charging(lease, 0, () -> load(client, name)).orElse(unknown), false);
    } catch (RuntimeException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      LOG.debug("Cannot read {}, which a view names: {}", name, Failures.describe(e));
      return new Lookup(unknown, true);
    }
  }

  private static Optional<ViewResolved.Input> load(CatalogClient client, TableName name) {
    if (client.poll(name, null) instanceof Poll.Found found) {
      TableMetadata table = found.head().metadata();
      return Optional.of(
          new ViewResolved.Input(
              name.key(), table.location(), SchemaParser.toJson(table.schema())));
    }
    return client
        .findView(name)
        .map(view -> new ViewResolved.Input(name.key(), null, SchemaParser.toJson(view.schema())));
  }
}
