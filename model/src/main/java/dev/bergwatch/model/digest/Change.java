package dev.bergwatch.model.digest;

import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;

/**
 * An event without its envelope.
 *
 * @param discriminator tells it from other changes of its type in one version
 */
public record Change(EventType type, String discriminator, EventData data) {

  public Event in(EventScope scope) {
    return scope.event(type, data, discriminator);
  }
}
