package dev.bergwatch.model.event;

import org.jspecify.annotations.Nullable;

/**
 * A table is gone.
 *
 * @param replacedByUuid the table that has taken over its name, or the name it was last renamed
 *     from. Tools that rebuild a table and swap it in leave such drops.
 */
public record TableDropped(@Nullable String replacedByUuid) implements EventData {}
