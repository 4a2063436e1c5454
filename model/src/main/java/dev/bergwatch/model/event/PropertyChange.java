package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** One table property changed. When {@code masked}, the values that exist read {@code ***}. */
public record PropertyChange(
    String key,
    Kind change,
    @JsonProperty("old") @Nullable String before,
    @JsonProperty("new") @Nullable String after,
    boolean masked)
    implements EventData {

  /** What happened to the key. */
  public enum Kind {
    ADDED,
    UPDATED,
    REMOVED
  }
}
