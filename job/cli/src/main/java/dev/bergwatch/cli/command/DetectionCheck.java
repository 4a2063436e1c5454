package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.detect.BulkDetector;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.connectors.notification.Notifications;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.policy.TableFilter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Tries the ways in which the job would learn of a change: notifications, then sweeps. */
final class DetectionCheck {
  private static final String NOTIFICATION = "notification";
  private static final String DETECTION = "detection";

  private final Config config;
  private final Map<String, Integer> watchedTables = new HashMap<>();

  DetectionCheck(Config config) {
    this.config = config;
  }

  void listed(String catalog, Listing listing) {
    TableFilter wanted = config.watch().tables();
    watchedTables.put(
        catalog,
        (int) listing.tables().stream().filter(table -> wanted.matches(table.key())).count());
  }

  /** A catalog that could not be listed has failed already, and gets no line. */
  void check(Consumer<CheckResult> report) {
    List<Source> working = new ArrayList<>();
    for (Source source : config.notifications().sources()) {
      CheckResult result = checkSource(source);
      report.accept(result);
      if (result.status() == CheckResult.Status.OK) {
        working.add(source);
      }
    }
    for (ConfiguredCatalog catalog : config.configuredCatalogs()) {
      Integer tables = watchedTables.get(catalog.name());
      if (tables != null) {
        List<String> sources =
            working.stream()
                .filter(source -> source.catalog().equals(catalog.name()))
                .map(Source::name)
                .toList();
        report.accept(
            checkCatalog(catalog, new Latency(config.watch().polling(), tables, sources)));
      }
    }
  }

  private CheckResult checkSource(Source source) {
    try {
      Notifications.check(config.notifications(), source);
    } catch (RuntimeException e) {
      return CheckResult.failed(NOTIFICATION, source.name(), e);
    }
    String messages =
        "%s messages about %s".formatted(Values.name(source.format()), source.catalog());
    return CheckResult.ok(
        NOTIFICATION,
        source.name(),
        source.isHttp()
            ? "the job will take %s by %s on %s"
                .formatted(messages, source.describe(), config.notifications().http())
            : "reached %s, for %s".formatted(source.describe(), messages));
  }

  private CheckResult checkCatalog(ConfiguredCatalog catalog, Latency latency) {
    if (!config.watch().polling().bulkDetection() || !BulkDetector.supports(catalog)) {
      return CheckResult.ok(DETECTION, catalog.name(), latency.whenPolled());
    }
    try {
      SweepCost cost = SweepCost.measure(catalog, config.watch().tables());
      return CheckResult.ok(DETECTION, catalog.name(), latency.whenSwept(cost));
    } catch (RuntimeException | LinkageError e) {
      return CheckResult.warning(
          DETECTION,
          catalog.name(),
          "%s. It cannot be swept: %s".formatted(latency.whenPolled(), Failures.describe(e)));
    }
  }
}
