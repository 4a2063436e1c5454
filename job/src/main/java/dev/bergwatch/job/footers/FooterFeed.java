package dev.bergwatch.job.footers;

import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The footer feed, as the pipeline sees it. */
public final class FooterFeed {
  private FooterFeed() {}

  /** Whether the feed needs a producer for the {@code files} topic. */
  public static boolean enabled(Config config) {
    return false;
  }

  /** From every event of the source to {@code file.inspected} events. */
  public static DataStream<Event> attach(DataStream<Event> events, Config config) {
    return events.filter(event -> false).uid("no-footers");
  }
}
