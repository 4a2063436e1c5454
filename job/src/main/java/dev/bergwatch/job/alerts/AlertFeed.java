package dev.bergwatch.job.alerts;

import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.policy.Glob;
import java.time.Duration;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The alerts feed, as the pipeline sees it. */
public final class AlertFeed {
  private AlertFeed() {}

  /** Whether the feed needs its topic. */
  public static boolean enabled(Config config) {
    return false;
  }

  /** The tables for which the source must say when they are current. */
  public static List<Glob> currencyTables(Config config) {
    return List.of();
  }

  /** How often it must say so. */
  public static Duration currencyInterval(Config config) {
    return Duration.ofSeconds(1);
  }

  /** From table events, internal signals and the footer feed's output to alerts. */
  public static DataStream<Event> attach(DataStream<Event> events, Config config) {
    return events.filter(event -> false).uid("no-alerts");
  }
}
