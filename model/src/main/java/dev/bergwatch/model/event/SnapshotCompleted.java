package dev.bergwatch.model.event;

import org.jspecify.annotations.Nullable;

/**
 * Closes a snapshot, with the number of file events that preceded it.
 *
 * @param complete false when some of its files could not be reported
 * @param baseSnapshotId what the file events are relative to; null for an empty table
 */
public record SnapshotCompleted(
    String snapshotId,
    long filesAdded,
    long filesRemoved,
    boolean complete,
    @Nullable String baseSnapshotId)
    implements EventData {}
