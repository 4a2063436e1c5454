package dev.bergwatch.job.lineage;

import dev.bergwatch.connectors.kafka.KeyedJson;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The lineage feed, as the pipeline sees it. */
public final class LineageFeed {
  private LineageFeed() {}

  /** Whether the feed needs its topic. */
  public static boolean enabled(Config config) {
    return false;
  }

  /** From table events and internal signals to OpenLineage events. */
  public static DataStream<KeyedJson> attach(DataStream<Event> events, Config config) {
    return events
        .flatMap((event, out) -> {}, TypeInformation.of(KeyedJson.class))
        .uid("no-lineage");
  }
}
