package dev.bergwatch.analysis.text;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SchemaChange;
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

  /** Its class in a page's style sheet, and its lane in a timeline. */
  public String look() {
    return Text.words(category);
  }

  /** Whether it can break readers: a breaking schema change, a rollback, or the like. */
  public boolean breaks() {
    return type.equals(EventType.TABLE_DROPPED.shortName())
        || (data instanceof SchemaChange schema && schema.breaking())
        || (data instanceof RefChange ref
            && (ref.rewritesMain() || ref.change() == RefChange.Kind.ROLLED_BACK));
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
    /** Created, renamed or dropped. This and the next two come only from events. */
    LIFE,
    GAP,
    UNREADABLE,
    OTHER
  }
}
