package dev.bergwatch.model.event;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.Nullable;

/** The data of the signal that a table has no unreported version. */
@Internal
public record TableCurrent(@Nullable Integer formatVersion) implements EventData {}
