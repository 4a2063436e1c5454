package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

/**
 * A view has a new name, which is the event's subject.
 *
 * @param watched false when the new name is outside the globs: no more events follow
 */
public record ViewRenamed(@JsonUnwrapped ViewInfo view, String oldName, boolean watched)
    implements ViewData {}
