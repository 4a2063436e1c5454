package dev.bergwatch.cli.command;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.detect.BulkDetector;
import dev.bergwatch.model.policy.TableFilter;
import java.time.Duration;
import java.util.Set;

/**
 * What one sweep of a catalog costs a running job.
 *
 * @param method in words that follow "by"
 */
record SweepCost(String method, Duration took, int requests) {
  /** A first sweep that is quicker than this was mostly the start of its client. */
  private static final Duration WORTH_REPEATING = Duration.ofSeconds(5);

  /** Sweeps a catalog that {@link BulkDetector#supports supports} it, and throws if that fails. */
  static SweepCost measure(ConfiguredCatalog catalog, TableFilter wanted) {
    try (CatalogClient client = CatalogClient.open(catalog.name(), catalog);
        BulkDetector detector = BulkDetector.of(catalog, client, wanted, null).orElseThrow()) {
      SweepCost first = ofNext(detector);
      // A detector with a position reads every table once, and from then on only what is new.
      return detector.position() != null || first.took.compareTo(WORTH_REPEATING) < 0
          ? ofNext(detector)
          : first;
    }
  }

  private static SweepCost ofNext(BulkDetector detector) {
    long start = System.nanoTime();
    int requests = detector.sweep(false, Set.of()).requests();
    return new SweepCost(detector.method(), Duration.ofNanos(System.nanoTime() - start), requests);
  }
}
