package dev.bergwatch.analysis.text;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.bergwatch.model.event.EventData;
import org.jspecify.annotations.Nullable;

/**
 * One change in words, with the event that would report it.
 *
 * @param type the event's type, without its prefix
 */
public record Happening(
    @JsonIgnore Topic topic, String type, String description, @Nullable EventData data) {

  /** What a change is about, for choosing and for colour. */
  public enum Topic {
    APPEND,
    OVERWRITE,
    REWRITE,
    SCHEMA,
    LAYOUT,
    PROPERTY,
    REF,
    EXPIRY,
    OTHER
  }
}
