package dev.bergwatch.connectors.source.config;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.policy.Glob;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;

/**
 * All that the enumerator and the readers are given. It is part of the job graph.
 *
 * @param transactionTimeout of an exactly-once sink downstream; null if there is none
 * @param tickedTables tables for which {@code table.current} signals are wanted
 */
public record SourceSettings(
    Map<String, CatalogLoader> catalogs,
    WatchSettings watch,
    @Nullable Duration transactionTimeout,
    List<Glob> tickedTables,
    Duration tickInterval,
    @Nullable CaughtUpAction onCaughtUp)
    implements Serializable {

  public boolean covers(TableName table) {
    return catalogs.containsKey(table.catalog()) && watch.tables().matches(table.key());
  }
}
