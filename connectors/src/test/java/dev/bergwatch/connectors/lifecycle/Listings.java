package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Plays listings of a catalog into a registry, as the source's discovery does. */
public final class Listings {
  private final TableRegistry registry;
  private final WatchScope scope;
  private final DiscoveryMemory memory = new DiscoveryMemory();

  public Listings(TableRegistry registry, WatchScope scope) {
    this.registry = registry;
    this.scope = scope;
  }

  public RegistryUpdate next(
      Set<TableName> listed,
      Function<TableName, LoadResult> load,
      Set<String> notFound,
      long nowMs,
      Duration patience) {
    CatalogObservation observation =
        new CatalogObservation(
            registry,
            memory,
            scope,
            new KnownNames(new Listing(listed, List.of()), null),
            new ReaderFindings(notFound, Set.of(), Map.of(), Long.MAX_VALUE),
            200);
    for (Set<TableName> names = observation.namesToLoad();
        !names.isEmpty();
        names = observation.namesToLoad()) {
      names.forEach(name -> observation.add(name, load.apply(name)));
    }
    RegistryUpdate update = Reconciler.reconcile(observation, nowMs, patience);
    registry.apply(update);
    return update;
  }
}
