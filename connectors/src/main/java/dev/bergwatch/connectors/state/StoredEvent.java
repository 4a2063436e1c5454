package dev.bergwatch.connectors.state;

import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.nio.charset.StandardCharsets;

/** An event in state. Its JSON is a contract of its own, so it is kept as it is. */
public final class StoredEvent {
  private StoredEvent() {}

  public static void write(StateWriter out, Event event) {
    out.text(event.tableId())
        .text(event.key())
        .constant(event.type())
        .text(event.id())
        .text(event.toString());
  }

  public static Event read(StateReader in) {
    return new Event(
        in.text(),
        in.text(),
        in.constant(EventType.class),
        in.text(),
        in.text().getBytes(StandardCharsets.UTF_8));
  }
}
