package dev.bergwatch.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;

/**
 * Ends streams in Kafka topics.
 *
 * <p>Each stream has a producer of its own, so a small feed never queues behind a large one. The
 * name given with it becomes its operators' uids and part of its transactional ids: it must be
 * unique in the job and must never change.
 */
public record KafkaOutput(KafkaSettings settings) {

  /** Sends every event of the stream except the job's internal signals. */
  public void sendEvents(DataStream<Event> events, Topic topic, String name) {
    DataStream<Event> keyed =
        events.flatMap(new UnderTheirKeys(), events.getType()).name("keys").uid(name + "-keys");
    send(keyed, topic, name, RecordFormat.EVENTS);
  }

  public void sendDocuments(DataStream<KeyedJson> documents, Topic topic, String name) {
    send(documents, topic, name, RecordFormat.DOCUMENTS);
  }

  private <T> void send(DataStream<T> stream, Topic topic, String name, RecordFormat<T> format) {
    stream.sinkTo(new TopicSink<>(settings, topic, name, format)).name(name).uid(name);
  }

  /** A rename closes the old name's history and opens the new one's, so both keys get it. */
  static final class UnderTheirKeys implements FlatMapFunction<Event, Event> {
    private static final long serialVersionUID = 1L;

    @Override
    public void flatMap(Event event, Collector<Event> out) {
      if (event.type() == EventType.TABLE_RENAMED || event.type() == EventType.VIEW_RENAMED) {
        String oldKey = requireNonNull(event.decode().renamedFrom());
        out.collect(new Event(event.tableId(), oldKey, event.type(), event.id(), event.json()));
      }
      if (!event.type().internal()) {
        out.collect(event);
      }
    }
  }
}
