package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.control.WatchedTables;
import dev.bergwatch.connectors.lifecycle.TableRegistry;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.model.policy.Glob;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The registries as commands see them. A command is rare, so each may visit every table. */
record RegisteredTables(Collection<TableRegistry> registries, SourceSettings settings)
    implements WatchedTables {

  @Override
  public Optional<WatchedTables.Table> named(String key) {
    return entries()
        .filter(table -> table.name().key().equals(key))
        .findFirst()
        .map(
            table ->
                new WatchedTables.Table(
                    table.id(),
                    table.name(),
                    table.uuid(),
                    settings.watch().settingsOf(key).files() == FileDetail.EVENTS));
  }

  @Override
  public boolean has(String tableId) {
    return registries.stream().anyMatch(registry -> registry.tracks(tableId));
  }

  @Override
  public long count(Glob glob) {
    return entries().filter(table -> glob.matches(table.name().key())).count();
  }

  @Override
  public Set<String> catalogs() {
    return settings.catalogs().keySet();
  }

  private Stream<TableRegistry.Entry> entries() {
    return registries.stream().flatMap(TableRegistry::entries);
  }
}
