package dev.bergwatch.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** The key, headers and value of the record that carries an element. */
record RecordFormat<T>(
    SerializableFunction<T, String> key,
    SerializableFunction<T, List<Header>> headers,
    SerializableFunction<T, byte[]> json)
    implements Serializable {
  private static final Map<EventType, List<Header>> EVENT_HEADERS =
      Stream.of(EventType.values())
          .collect(Collectors.toMap(type -> type, RecordFormat::headersOf));

  /** CloudEvents in structured mode; the type is a header too, for routing without parsing. */
  static final RecordFormat<Event> EVENTS =
      new RecordFormat<>(
          Event::key, event -> requireNonNull(EVENT_HEADERS.get(event.type())), Event::json);

  static final RecordFormat<KeyedJson> DOCUMENTS =
      new RecordFormat<>(
          KeyedJson::key,
          document -> List.of(header("content-type", "application/json")),
          KeyedJson::json);

  private static List<Header> headersOf(EventType type) {
    return List.of(
        header("content-type", "application/cloudevents+json"), header("ce_type", type.wireName()));
  }

  private static Header header(String name, String value) {
    return new RecordHeader(name, value.getBytes(StandardCharsets.UTF_8));
  }
}
