package dev.bergwatch.model.event;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A period of a table that is partitioned by time is taken to have all its rows.
 *
 * @param partition the time field alone
 * @param end the first instant after the period
 * @param complete false if it may have rows that were not counted
 * @param snapshotId the snapshot to read
 * @param by what the claim rests on: {@code watermark}, {@code bounds} or {@code quiet}
 * @param watermark how far the data had come; null if the claim rests on quiet
 */
public record PartitionReady(
    Map<String, String> partition,
    String start,
    String end,
    long rows,
    boolean complete,
    String snapshotId,
    String by,
    @Nullable String watermark,
    boolean historical)
    implements EventData {}
