package dev.bergwatch.analysis.feed;

import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.TableRenamed;
import dev.bergwatch.model.event.ViewRenamed;
import org.jspecify.annotations.Nullable;

/** Why no more events of a table, or a view, will follow. */
public enum TableEnd {
  DROPPED,
  UNWATCHED;

  /** Null if more may follow this one. */
  public static @Nullable TableEnd of(ChangeEvent event) {
    return switch (event.type()) {
      case TABLE_DROPPED, VIEW_DROPPED -> DROPPED;
      case TABLE_RELEASED -> UNWATCHED;
      case TABLE_RENAMED -> event.data(TableRenamed.class).watched() ? null : UNWATCHED;
      case VIEW_RENAMED -> event.data(ViewRenamed.class).watched() ? null : UNWATCHED;
      default -> null;
    };
  }

  public String message() {
    return this == DROPPED ? "The table was dropped" : "The table is no longer watched";
  }
}
