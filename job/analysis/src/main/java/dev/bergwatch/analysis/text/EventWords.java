package dev.bergwatch.analysis.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.text.DescribedChange.Category;
import dev.bergwatch.model.digest.Change;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SchemaChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.SnapshotsRemoved;
import dev.bergwatch.model.event.TableChange;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Puts an event from a topic into words: those of a table's history where that has any. */
public final class EventWords {
  private static final int LONGEST = 600;

  private EventWords() {}

  /** The type is given without its prefix. */
  public static DescribedChange of(String type, JsonNode data) {
    EventType known = EventType.named(type).orElse(null);
    try {
      DescribedChange described = known == null ? null : asInHistory(known, data);
      if (described != null) {
        return described;
      }
    } catch (RuntimeException ofALaterRelease) {
      known = null;
    }
    String summary = Text.shorten(EventSummary.of(type, data), LONGEST);
    String name = type.replaceAll("[._]", " ");
    return new DescribedChange(
        known == null ? Category.OTHER : categoryOf(known),
        type,
        summary.isEmpty() ? name : name + ": " + summary,
        null);
  }

  /** Not a partition spec or a sort order, whose event lacks the names of their columns. */
  private static @Nullable DescribedChange asInHistory(EventType type, JsonNode data) {
    return switch (type) {
      case SNAPSHOT_ADDED -> ChangeWords.of(typed(data, SnapshotInfo.class));
      case SNAPSHOT_PUBLISHED -> ChangeWords.of(typed(data, SnapshotInfo.class), "");
      case PROPERTY_CHANGED -> change(type, typed(data, PropertyChange.class));
      case SCHEMA_CHANGED -> change(type, typed(data, SchemaChange.class));
      case TABLE_CHANGED -> change(type, typed(data, TableChange.class));
      case REF_CHANGED -> change(type, typed(data, RefChange.class));
      case SNAPSHOT_REMOVED -> change(type, typed(data, SnapshotsRemoved.class));
      default -> null;
    };
  }

  private static Category categoryOf(EventType type) {
    return switch (type) {
      case TABLE_CREATED,
          TABLE_DISCOVERED,
          TABLE_RENAMED,
          TABLE_DROPPED,
          VIEW_CREATED,
          VIEW_DISCOVERED,
          VIEW_RENAMED,
          VIEW_DROPPED ->
          Category.LIFE;
      case VIEW_CHANGED -> Category.SCHEMA;
      case PARTITION_SPEC_CHANGED, SORT_ORDER_CHANGED -> Category.LAYOUT;
      case GAP_DETECTED -> Category.GAP;
      case TABLE_FAILED, VIEW_FAILED -> Category.UNREADABLE;
      default -> Category.OTHER;
    };
  }

  private static DescribedChange change(EventType type, EventData data) {
    return ChangeWords.of(new Change(type, "", data), Schema::new, Schema::new);
  }

  private static <T> T typed(JsonNode data, Class<T> type) {
    return EventJson.mapper().convertValue(data, type);
  }
}
