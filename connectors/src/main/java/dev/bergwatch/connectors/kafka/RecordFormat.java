package dev.bergwatch.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** The key, headers and value of the record that carries an element. */
interface RecordFormat<T> extends Serializable {
  RecordFormat<Event> EVENTS = new Events();
  RecordFormat<KeyedJson> DOCUMENTS = new Documents();

  String key(T element);

  List<Header> headers(T element);

  byte[] json(T element);

  private static Header header(String name, String value) {
    return new RecordHeader(name, value.getBytes(StandardCharsets.UTF_8));
  }

  /** CloudEvents in structured mode; the type is a header too, for routing without parsing. */
  record Events() implements RecordFormat<Event> {
    private static final Map<EventType, List<Header>> HEADERS = new EnumMap<>(EventType.class);

    static {
      for (EventType type : EventType.values()) {
        HEADERS.put(
            type,
            List.of(
                header("content-type", "application/cloudevents+json"),
                header("ce_type", type.wireName())));
      }
    }

    @Override
    public String key(Event event) {
      return event.key();
    }

    @Override
    public List<Header> headers(Event event) {
      return requireNonNull(HEADERS.get(event.type()));
    }

    @Override
    public byte[] json(Event event) {
      return event.json();
    }
  }

  /** Plain JSON. */
  record Documents() implements RecordFormat<KeyedJson> {
    @Override
    public String key(KeyedJson document) {
      return document.key();
    }

    @Override
    public List<Header> headers(KeyedJson document) {
      return List.of(header("content-type", "application/json"));
    }

    @Override
    public byte[] json(KeyedJson document) {
      return document.json();
    }
  }
}
