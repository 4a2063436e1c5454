package dev.bergwatch.analysis.text;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.bergwatch.model.event.EventData;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One change in words, with the event that would report it.
 *
 * @param type the event's type, without its prefix
 */
public record DescribedChange(
    @JsonIgnore Category category, String type, String description, @Nullable EventData data) {

  /** The data of those changes that have data of this class. */
  public static <T extends EventData> Stream<T> dataOf(
      List<DescribedChange> changes, Class<T> type) {
    return changes.stream().map(DescribedChange::data).filter(type::isInstance).map(type::cast);
  }

  /** What a change is about, for choosing and for colour. */
  public enum Category {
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
