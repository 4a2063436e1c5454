package dev.bergwatch.model.event;

import org.jspecify.annotations.Nullable;

/**
 * Closes a metadata version.
 *
 * @param coalesced true when versions in between were lost, so a change that was undone is unseen
 */
public record VersionCompleted(
    @Nullable String previousMetadataFile, @Nullable String currentSnapshotId, boolean coalesced)
    implements EventData {}
