package dev.bergwatch.job.pipeline;

import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.util.Set;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * The source's events, and those of other operators. They are filtered before they are merged:
 * Flink chains nothing to a union, so a filter after it would be sent every event of the source.
 */
record FeedInput(DataStream<Event> ofSource, DataStream<Event> ofOthers) {

  FeedInput union(DataStream<Event> more) {
    return new FeedInput(ofSource, ofOthers.union(more));
  }

  DataStream<Event> select(String uid, String name, Set<EventType> types) {
    return select(uid, name, event -> types.contains(event.type()));
  }

  DataStream<Event> select(String uid, String name, FilterFunction<Event> wanted) {
    return Feeds.select(ofSource, uid + "-of-source", name, wanted)
        .union(Feeds.select(ofOthers, uid, name, wanted));
  }
}
