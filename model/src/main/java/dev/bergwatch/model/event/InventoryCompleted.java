package dev.bergwatch.model.event;

import org.jspecify.annotations.Nullable;

/** Closes an inventory. If it is not {@code complete}, another follows with the next version. */
public record InventoryCompleted(@Nullable String snapshotId, long files, boolean complete)
    implements EventData {}
