package dev.bergwatch.job.pipeline;

import dev.bergwatch.analysis.maintenance.CandidateTracker;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.maintenance.MaintenanceOperator;
import dev.bergwatch.model.event.Event;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The maintenance feed, as the pipeline sees it. */
public final class MaintenanceFeed {
  private MaintenanceFeed() {}

  /** Whether the feed needs its topic. */
  public static boolean enabled(Config config) {
    return config.maintenance().enabled();
  }

  /** From table events and internal signals to maintenance requests and their resolutions. */
  public static DataStream<Event> attach(DataStream<Event> events, Config config) {
    List<ConfiguredCatalog> catalogs =
        config.catalogs().entrySet().stream()
            .map(catalog -> new ConfiguredCatalog(catalog.getKey(), catalog.getValue()))
            .toList();
    return events
        .filter(event -> CandidateTracker.reads(event.type()))
        .uid("maintenance-input")
        .name("maintenance input")
        .keyBy(Event::tableId, Types.STRING)
        .transform(
            "maintenance",
            events.getType(),
            new MaintenanceOperator(config.maintenance(), config.watch(), catalogs))
        .uid("maintenance");
  }
}
