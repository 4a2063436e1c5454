package dev.bergwatch.model.event;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a snapshot that reached {@code main} did to a partition. Several for one partition add up.
 */
public record PartitionPublished(
    String snapshotId,
    @Nullable String operation,
    int specId,
    Map<String, @Nullable String> partition,
    long dataFilesAdded,
    long dataRecordsAdded,
    long dataBytesAdded,
    long dataFilesRemoved,
    long dataRecordsRemoved,
    long dataBytesRemoved,
    long deleteFilesAdded,
    long deleteRecordsAdded,
    long deleteBytesAdded,
    long deleteFilesRemoved,
    long deleteRecordsRemoved,
    long deleteBytesRemoved)
    implements EventData {}
