package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot, as announced and as published.
 *
 * @param branches those that reach it; empty while it is staged
 * @param complete on publication only: false when the partition events before it are not whole
 */
public record SnapshotInfo(
    String snapshotId,
    @Nullable String parentSnapshotId,
    long sequenceNumber,
    String committedAt,
    @Nullable String operation,
    Map<String, String> summary,
    List<String> branches,
    Writer writer,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean complete)
    implements EventData {

  public SnapshotInfo published(boolean whole) {
    return new SnapshotInfo(
        snapshotId,
        parentSnapshotId,
        sequenceNumber,
        committedAt,
        operation,
        summary,
        branches,
        writer,
        whole);
  }
}
