package dev.bergwatch.console.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a list.
 *
 * @param nextCursor gives the next part; null at the end
 */
public record Page<T>(List<T> items, @Nullable String nextCursor) {}
