package dev.bergwatch.model.event;

import java.util.List;

/** Snapshots that left the metadata. Their files are not affected. */
public record SnapshotsRemoved(List<String> snapshotIds) implements EventData {}
