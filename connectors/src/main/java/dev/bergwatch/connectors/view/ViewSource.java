package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.source.config.WatchSettings;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;

/**
 * What the views' operator is given. It is part of the job graph.
 *
 * @param transactionTimeout of an exactly-once sink downstream, if there is one
 */
public record ViewSource(
    Map<String, CatalogLoader> catalogs,
    WatchSettings watch,
    ViewSettings views,
    @Nullable Duration transactionTimeout)
    implements Serializable {

  boolean watches(TableName view) {
    return views.enabled()
        && catalogs.containsKey(view.catalog())
        && watch.tables().matches(view.key());
  }
}
