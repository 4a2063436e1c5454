package dev.bergwatch.model.event;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a new Parquet file's footer says, beside what its manifest claims. Without a readable
 * footer, the figures that come from it are null and its lists are empty.
 *
 * @param rowGroups the first hundred
 * @param findings empty when the file is there, is sound, and agrees with the manifest
 */
public record FileInspection(
    String snapshotId,
    String path,
    long manifestRecordCount,
    long manifestSizeBytes,
    @Nullable Long sizeBytes,
    @Nullable Long numRows,
    @Nullable Integer numRowGroups,
    @Nullable String createdBy,
    List<String> codecs,
    List<RowGroup> rowGroups,
    @Nullable Indexes indexes,
    List<Finding> findings)
    implements EventData {

  /** One row group. */
  public record RowGroup(long numRows, long compressedBytes, long uncompressedBytes) {}

  /** How many of the file's column chunks have each aid to skipping. */
  public record Indexes(
      long columnChunks, long dictionary, long columnIndex, long offsetIndex, long bloomFilter) {}

  /** A fault, with a fixed code such as {@code file_missing}. */
  public record Finding(String code, String message) {}
}
