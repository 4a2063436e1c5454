package dev.bergwatch.model.event;

/** The data of an event that carries a whole view. */
public interface ViewData extends EventData {
  /** The view after the event or, if it was dropped, before. */
  ViewInfo view();
}
