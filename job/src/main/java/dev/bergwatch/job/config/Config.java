package dev.bergwatch.job.config;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.BuiltIn;
import dev.bergwatch.analysis.alerts.Webhook;
import dev.bergwatch.analysis.footers.FooterSettings;
import dev.bergwatch.analysis.lineage.Catalogs;
import dev.bergwatch.analysis.lineage.LineageSettings;
import dev.bergwatch.analysis.maintenance.MaintenanceSettings;
import dev.bergwatch.analysis.settings.ConfigDocument;
import dev.bergwatch.analysis.settings.ConfigException;
import dev.bergwatch.analysis.settings.ConsoleSettings;
import dev.bergwatch.analysis.settings.Problem;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.TableGlob;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.analysis.settings.WatchSection;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.detect.BulkDetector;
import dev.bergwatch.connectors.kafka.Delivery;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.notification.NotificationSettings;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.view.ViewSettings;
import dev.bergwatch.connectors.view.ViewSource;
import dev.bergwatch.model.policy.Masking;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;

/**
 * The whole configuration. Secret references are kept as they were written.
 *
 * @param catalogs Iceberg's own properties, by catalog name, in file order
 * @param kafka null when the feeds go to stdout
 * @param parallelism null leaves it to Flink: 1 in process, its own setting on a cluster
 * @param webUiPort of an in-process run: null for no web UI, 0 for any free port
 * @param flink Flink's own options, for an in-process run
 * @param warnings the settings that have no effect
 * @param tableGlobs every glob over tables, for {@code check} to hold against the tables
 * @param localSettings those of the file that only an in-process run uses
 */
public record Config(
    Map<String, Map<String, String>> catalogs,
    WatchSettings watch,
    ViewSettings views,
    NotificationSettings notifications,
    @Nullable KafkaSettings kafka,
    AlertSettings alerts,
    LineageSettings lineage,
    MaintenanceSettings maintenance,
    FooterSettings footers,
    ConsoleSettings console,
    Path stateDir,
    Duration checkpointInterval,
    @Nullable Integer parallelism,
    @Nullable Integer webUiPort,
    Map<String, String> flink,
    List<Problem> warnings,
    List<TableGlob> tableGlobs,
    List<String> localSettings) {

  /**
   * Reads a file for the job: it must name a catalog, and every reference must resolve here.
   *
   * @throws ConfigException with every problem in it
   */
  public static Config load(Path file) {
    return ConfigDocument.load(file, true, root -> read(root, true));
  }

  /**
   * Reads a file for a command that uses a part of it, and so may lack the other parts' secrets.
   */
  public static Config loadPart(Path file) {
    return ConfigDocument.load(file, false, root -> read(root, false));
  }

  /** Reads a file for a job that will run on another machine, where its references resolve. */
  public static Config loadForElsewhere(Path file) {
    return ConfigDocument.load(file, false, root -> read(root, true));
  }

  /** As {@link #loadPart}, from text. Empty text gives the defaults. */
  public static Config parse(String yaml) {
    return Section.read(yaml, root -> read(root, false));
  }

  public List<ConfiguredCatalog> configuredCatalogs() {
    return catalogs.entrySet().stream()
        .map(catalog -> new ConfiguredCatalog(catalog.getKey(), catalog.getValue()))
        .toList();
  }

  /** By name, in file order. */
  public Map<String, CatalogLoader> catalogLoaders() {
    Map<String, CatalogLoader> loaders = new LinkedHashMap<>();
    configuredCatalogs().forEach(catalog -> loaders.put(catalog.name(), catalog));
    return loaders;
  }

  public ViewSource viewSource() {
    return new ViewSource(catalogLoaders(), watch, views, transactionTimeout());
  }

  /** Null unless delivery is exactly once. */
  public @Nullable Duration transactionTimeout() {
    return kafka != null && kafka.delivery() == Delivery.EXACTLY_ONCE
        ? kafka.transactionTimeout()
        : null;
  }

  /** How lineage names the catalogs' tables. */
  public Catalogs lineageCatalogs() {
    return Catalogs.of(catalogs, lineage, views.catalogAliases());
  }

  public Masking masking() {
    return watch.tail().masking();
  }

  /** Names only: a password may have been written where a reference belongs. */
  @Override
  public String toString() {
    return "Config[catalogs=" + catalogs.keySet() + "]";
  }

  static Config read(Section root, boolean needsCatalog) {
    Map<String, Map<String, String>> catalogs =
        CatalogsSection.read(root.section("catalogs"), needsCatalog);
    WatchSettings watch =
        WatchSection.read(root.section("watch"), root.section("masking"), catalogs.keySet());
    ViewSettings views =
        WatchSection.views(root.section("watch"), root.section("masking"), catalogs.keySet());
    KafkaSettings kafka = KafkaSection.read(root.section("kafka"));
    NotificationSettings notifications =
        NotificationsSection.read(
            root.section("http"),
            root.section("notifications"),
            catalogs,
            kafka,
            watch.tail().masking());
    AlertSettings alerts =
        AlertSettings.read(
            root.section("alerts"),
            root.sections("readiness"),
            watch.tail().masking(),
            views.enabled());
    LineageSettings lineage = LineageSettings.read(root.section("lineage"), catalogs.keySet());
    MaintenanceSettings maintenance = MaintenanceSettings.read(root.section("maintenance"));
    FooterSettings footers = FooterSettings.read(root.section("footers"), watch);
    Map<String, String> flink = FlinkSection.read(root);
    if (alerts.watchdog() != null && watch.polling().heartbeatInterval().isZero()) {
      root.section("alerts")
          .problem(
              "watchdog", "it is sent with the heartbeats. Set watch.heartbeat-interval above 0.");
    }
    if (!namesAuthors(catalogs, watch, notifications)) {
      root.section("alerts")
          .noEffectOf(
              List.of("author-wait"),
              "no catalog has a source of authors. See docs/notifications.md.");
    }
    for (Webhook hook : alerts.webhooks()) {
      if (hook.events().contains(Webhook.Feed.MAINTENANCE) && !maintenance.enabled()) {
        root.section("alerts")
            .noEffect("webhooks", hook.endpoint() + " gets no request. Turn maintenance on.");
      }
    }
    Section builtIn = root.section("alerts").section("built-in");
    if (!footers.enabled() && alerts.builtIns().containsKey(BuiltIn.FILE_MISMATCH)) {
      builtIn.noEffectOf(
          List.of(BuiltIn.FILE_MISMATCH.ruleName()), "no footer is read. Add a footers section.");
    }
    if (lineage.enabled()
        && kafka == null
        && lineage.http() == null
        && !root.section("lineage").keys().isEmpty()) {
      root.noEffect(
          "lineage", "the job has nowhere to send it. Add a kafka section, or lineage.http.");
    }
    root.document().checkTableGlobs(catalogs.keySet());
    return new Config(
        catalogs,
        watch.withHistoryOf(alerts.data().learningTables()),
        views,
        notifications,
        kafka,
        alerts,
        lineage,
        maintenance,
        footers,
        ConsoleSettings.read(root.section("console")),
        root.parsed("state-dir", Config::folder, Path.of("./bergwatch-state")),
        root.parsed("checkpoint-interval", Config::checkpointInterval, Duration.ofSeconds(5)),
        root.optional("parallelism", text -> (int) Values.whole(text, 1, 128)),
        root.optional("web-ui-port", text -> (int) Values.whole(text, 0, 65_535)),
        flink,
        root.document().warnings(),
        root.document().tableGlobs(),
        Stream.of("state-dir", "web-ui-port", "flink").filter(root::has).toList());
  }

  private static boolean namesAuthors(
      Map<String, Map<String, String>> catalogs,
      WatchSettings watch,
      NotificationSettings notifications) {
    return !notifications.catalogsWithAuthors().isEmpty()
        || (watch.polling().bulkDetection()
            && catalogs.entrySet().stream()
                .map(catalog -> new ConfiguredCatalog(catalog.getKey(), catalog.getValue()))
                .anyMatch(BulkDetector::namesAuthors));
  }

  private static Path folder(String text) {
    if (text.isBlank() || text.contains("://") || text.contains("${") || text.contains("\0")) {
      throw new IllegalArgumentException("expected the path of a local folder");
    }
    return Path.of(
        text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text);
  }

  private static Duration checkpointInterval(String text) {
    Duration interval = Values.duration(text);
    if (interval.toMillis() < 10) {
      throw new IllegalArgumentException("expected at least 10ms, the least that Flink allows");
    }
    return interval;
  }
}
