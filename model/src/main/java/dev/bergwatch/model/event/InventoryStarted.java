package dev.bergwatch.model.event;

import org.jspecify.annotations.Nullable;

/** All live files of {@code main} follow. The snapshot is null when there is no {@code main}. */
public record InventoryStarted(@Nullable String snapshotId) implements EventData {}
