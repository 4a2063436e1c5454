package dev.bergwatch.model.event;

import dev.bergwatch.model.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The data of the signal that gives lineage a view, with what the catalogs say of its inputs.
 *
 * @param cause the type of the view's own event
 * @param oldName after a rename
 */
@Internal
public record ViewResolved(
    EventType cause, @Nullable String oldName, ViewInfo view, List<Input> inputs)
    implements EventData {

  /**
   * One of the view's inputs.
   *
   * @param location of a table; null for a view
   * @param schema null if no watched table or view of this name could be read
   */
  public record Input(String name, @Nullable String location, @Nullable String schema) {}
}
