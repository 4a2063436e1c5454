package dev.bergwatch.model.event;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The data of the signal that the job has a command.
 *
 * @param started the silence that it begins, if any
 * @param endedId that of the silence that it ends, if any
 * @param describes whether the feeds are to describe what belongs to no table
 */
@Internal
public record CommandTaken(
    String commandId, @Nullable Silence started, @Nullable String endedId, boolean describes)
    implements EventData {}
