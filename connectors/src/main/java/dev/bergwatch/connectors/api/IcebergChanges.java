package dev.bergwatch.connectors.api;

import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.control.ControlSettings;
import dev.bergwatch.connectors.notification.NotificationSettings;
import dev.bergwatch.connectors.source.MetadataSource;
import dev.bergwatch.connectors.source.config.Monitoring;
import dev.bergwatch.connectors.source.config.PollingSettings;
import dev.bergwatch.connectors.source.config.SourceNeeds;
import dev.bergwatch.connectors.source.config.SourceSettings;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.flink.CatalogLoader;

/**
 * Builds a stream of the changes of Iceberg tables.
 *
 * <pre>{@code
 * DataStream<ChangeEvent> events =
 *     IcebergChanges.from("lake", catalogLoader).include("lake.sales.*").stream(env, "lake-changes");
 * }</pre>
 *
 * <p>Unless told otherwise it watches every table from its head, once a second, with file events
 * and the default masking.
 */
public final class IcebergChanges {
  private final Map<String, CatalogLoader> catalogs = new LinkedHashMap<>();
  private List<Glob> include = TableFilter.ALL.include();
  private List<Glob> exclude = List.of();
  private TailSettings tail = TailSettings.DEFAULT;
  private Duration pollInterval = PollingSettings.DEFAULT.pollInterval();

  private IcebergChanges() {}

  /** The catalog's name begins each table's name and is part of its id: keep it between runs. */
  public static IcebergChanges from(String catalog, CatalogLoader loader) {
    return new IcebergChanges().and(catalog, loader);
  }

  /**
   * A loader from Iceberg's catalog properties. Unlike Iceberg's own loaders, it resolves {@code
   * ${env:NAME}} and {@code ${file:PATH}} only where they are used, sets timeouts, and reads no
   * metadata for a table that has not changed.
   */
  public static CatalogLoader catalog(String name, Map<String, String> properties) {
    return new ConfiguredCatalog(name, properties);
  }

  /** Watches one more catalog. */
  public IcebergChanges and(String catalog, CatalogLoader loader) {
    if (catalog.isEmpty() || catalogs.putIfAbsent(catalog, loader) != null) {
      throw new IllegalArgumentException(
          "Each catalog needs a name of its own, but got '" + catalog + "'");
    }
    return this;
  }

  /** Globs over {@code catalog.namespace.table}. */
  public IcebergChanges include(String... globs) {
    include = Glob.all(List.of(globs));
    return this;
  }

  public IcebergChanges exclude(String... globs) {
    exclude = Glob.all(List.of(globs));
    return this;
  }

  /** Begins each table at the oldest version that can be reached. */
  public IcebergChanges startFromEarliest() {
    tail = tail.withStart(Start.EARLIEST);
    return this;
  }

  /** Begins each table at the version that was current at that time. */
  public IcebergChanges startFrom(Instant time) {
    tail = tail.withStart(Start.at(time));
    return this;
  }

  /**
   * Begins each table with all its live files, and sends them again whenever a mirror needs them.
   */
  public IcebergChanges forMirror() {
    tail = tail.withStart(Start.INVENTORY).withResync(true);
    return this;
  }

  /** Reads no manifests, so there are no manifest, file or partition events. */
  public IcebergChanges withoutFiles() {
    tail = tail.withFiles(FileDetail.NONE);
    return this;
  }

  public IcebergChanges pollInterval(Duration interval) {
    if (interval.toMillis() <= 0) {
      throw new IllegalArgumentException(
          "The poll interval must be at least a millisecond, but is " + interval);
    }
    pollInterval = interval;
    return this;
  }

  /**
   * Adds the source to a job. Each table's events stay in order as long as the stream is chained or
   * keyed by {@link ChangeEvent#table()}.
   *
   * @param uid names the source's state in savepoints: keep it between runs
   * @throws IllegalStateException if the job takes no checkpoints
   */
  public DataStream<ChangeEvent> stream(StreamExecutionEnvironment env, String uid) {
    if (!env.getCheckpointConfig().isCheckpointingEnabled()) {
      throw new IllegalStateException(
          "Cannot watch tables without checkpoints: a table's first events wait for one. Call env.enableCheckpointing first.");
    }
    PollingSettings usual = PollingSettings.DEFAULT;
    PollingSettings polling =
        new PollingSettings(
            pollInterval,
            usual.maxPollsPerSecond(),
            usual.discoveryInterval(),
            usual.dropAfter(),
            Duration.ZERO,
            true);
    TableFilter tables = new TableFilter(include, exclude);
    WatchSettings watch = new WatchSettings(tables, tail, new Overrides<>(List.of()), polling);
    SourceSettings settings =
        new SourceSettings(
            new LinkedHashMap<>(catalogs),
            watch,
            NotificationSettings.NONE,
            null,
            SourceNeeds.NONE,
            ControlSettings.NONE,
            Monitoring.NONE,
            troubles -> {});
    return env.fromSource(
            new MetadataSource(settings), WatermarkStrategy.noWatermarks(), "Iceberg changes")
        .uid(uid)
        .filter(event -> !event.type().internal())
        .uid(uid + "-public")
        .map(Event::decode, ChangeEventType.INSTANCE)
        .uid(uid + "-decode");
  }

  /** For operators that pass events on: Flink would otherwise fall back to Kryo. */
  public static TypeInformation<ChangeEvent> eventType() {
    return ChangeEventType.INSTANCE;
  }
}
