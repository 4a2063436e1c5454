package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.bergwatch.model.Internal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot, as announced and as published.
 *
 * @param branches those that reach it; empty while it is staged
 * @param complete on publication only: false when the partition events before it are not whole
 * @param dataFiles on publication only, and only if they could be counted
 * @param rowsAdded on a complete publication only, like the next two: the rows of the added data
 *     files
 * @param sampleFiles the paths that the columns refer to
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
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean complete,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable DataFiles dataFiles,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long rowsAdded,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<ColumnTotal> columns,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> sampleFiles)
    implements EventData {

  /**
   * The live data files of {@code main} around the snapshot.
   *
   * @param kept how many of the old ones are among the new
   */
  public record DataFiles(
      @JsonProperty("old") long before, long kept, @JsonProperty("new") long after) {}

  /** For a reader to whom unknown totals and no totals are the same. */
  @Internal
  public List<ColumnTotal> columnsOrNone() {
    return columns == null ? List.of() : columns;
  }

  public SnapshotInfo published(boolean whole, @Nullable DataFiles counted) {
    return new SnapshotInfo(
        snapshotId,
        parentSnapshotId,
        sequenceNumber,
        committedAt,
        operation,
        summary,
        branches,
        writer,
        whole,
        counted,
        null,
        null,
        null);
  }

  public SnapshotInfo withTotals(long rows, List<ColumnTotal> totals, List<String> samples) {
    return new SnapshotInfo(
        snapshotId,
        parentSnapshotId,
        sequenceNumber,
        committedAt,
        operation,
        summary,
        branches,
        writer,
        complete,
        dataFiles,
        rows,
        totals,
        samples);
  }
}
