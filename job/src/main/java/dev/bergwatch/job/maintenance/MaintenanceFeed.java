package dev.bergwatch.job.maintenance;

import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The maintenance feed, as the pipeline sees it. */
public final class MaintenanceFeed {
  private MaintenanceFeed() {}

  /** Whether the feed needs its topic. */
  public static boolean enabled(Config config) {
    return false;
  }

  /** From table events and internal signals to maintenance requests and their resolutions. */
  public static DataStream<Event> attach(DataStream<Event> events, Config config) {
    return events.filter(event -> false).uid("no-maintenance");
  }
}
