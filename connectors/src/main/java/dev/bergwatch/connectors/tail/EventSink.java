package dev.bergwatch.connectors.tail;

import dev.bergwatch.model.event.Event;
import org.jspecify.annotations.Nullable;

/** Takes a table's events in order. It may block; an exception from it ends the run where it is. */
@FunctionalInterface
public interface EventSink {

  /**
   * One step forward.
   *
   * @param event null when only the cursor moves
   * @param after where to resume once this event is safely out
   */
  void accept(@Nullable Event event, Cursor after);

  /** The next event may be a while, so those gathered so far should not wait for it. */
  default void flush() {}
}
