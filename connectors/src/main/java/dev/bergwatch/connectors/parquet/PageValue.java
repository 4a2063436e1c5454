package dev.bergwatch.connectors.parquet;

import org.jspecify.annotations.Nullable;

/** One entry of a page. A dictionary's entries have no levels; a null has no value. */
public record PageValue(
    int index,
    @Nullable Integer repetitionLevel,
    @Nullable Integer definitionLevel,
    @Nullable String value) {}
