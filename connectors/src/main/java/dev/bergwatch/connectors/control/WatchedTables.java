package dev.bergwatch.connectors.control;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.policy.Glob;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What commands are held against. */
public interface WatchedTables {
  /** The table that has this name now. */
  Optional<Table> named(String key);

  boolean has(String tableId);

  long count(Glob glob);

  Set<String> catalogs();

  /**
   * One of them.
   *
   * @param hasFileEvents whether its settings allow an inventory
   */
  record Table(String id, TableName name, @Nullable String uuid, boolean hasFileEvents) {}
}
