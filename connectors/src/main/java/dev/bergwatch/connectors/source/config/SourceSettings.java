package dev.bergwatch.connectors.source.config;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.control.ControlSettings;
import dev.bergwatch.connectors.detect.BulkDetector;
import dev.bergwatch.connectors.notification.NotificationSettings;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;

/**
 * All that the enumerator and the readers are given. It is part of the job graph.
 *
 * @param catalogs by name, which begins each table's name and is part of its id
 * @param transactionTimeout of an exactly-once sink downstream, if there is one. Where a restored
 *     checkpoint's transaction may have outlived it, its tables get a {@code delivery_uncertain}
 *     gap
 */
public record SourceSettings(
    Map<String, CatalogLoader> catalogs,
    WatchSettings watch,
    NotificationSettings notifications,
    @Nullable Duration transactionTimeout,
    SourceNeeds needs,
    ControlSettings control,
    Monitoring monitoring,
    CaughtUpAction onCaughtUp)
    implements Serializable {

  /**
   * Runs once, on the JobManager, when every table has been reported up to its head or is failing,
   * and a checkpoint holds that.
   */
  public interface CaughtUpAction extends Serializable {
    /** Takes a line for each catalog, and for the first few tables, that cannot be read. */
    void run(List<String> troubles);
  }

  public boolean covers(TableName table) {
    return catalogs.containsKey(table.catalog()) && watch.tables().matches(table.key());
  }

  /** Whether the catalog is asked for all of its pointers at once. */
  public boolean sweeps(String catalog) {
    CatalogLoader loader = catalogs.get(catalog);
    return watch.polling().bulkDetection() && loader != null && BulkDetector.supports(loader);
  }

  /** The catalogs whose tables can get an {@code author.claimed} signal. */
  public Set<String> catalogsWithAuthors() {
    Set<String> names = new TreeSet<>(notifications.catalogsWithAuthors());
    catalogs.forEach(
        (name, loader) -> {
          if (sweeps(name) && BulkDetector.namesAuthors(loader)) {
            names.add(name);
          }
        });
    return names;
  }
}
