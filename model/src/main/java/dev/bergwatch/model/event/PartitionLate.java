package dev.bergwatch.model.event;

import java.util.Map;

/**
 * A snapshot added rows to a period that was ready.
 *
 * @param partition the time field alone
 * @param rows those that this snapshot added
 */
public record PartitionLate(
    Map<String, String> partition,
    String start,
    String end,
    long rows,
    String snapshotId,
    boolean historical)
    implements EventData {}
