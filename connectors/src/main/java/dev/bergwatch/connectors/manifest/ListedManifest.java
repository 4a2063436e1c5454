package dev.bergwatch.connectors.manifest;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A manifest as a snapshot lists it. What a format 1 writer may leave out is null.
 *
 * @param ranges one for each field of the partition spec, or none
 */
public record ListedManifest(
    String path,
    long length,
    int specId,
    boolean holdsDeletes,
    long sequenceNumber,
    long minSequenceNumber,
    @Nullable Long addedSnapshotId,
    @Nullable Integer addedFiles,
    @Nullable Integer existingFiles,
    @Nullable Integer deletedFiles,
    @Nullable Long addedRows,
    @Nullable Long existingRows,
    @Nullable Long deletedRows,
    @Nullable Long firstRowId,
    List<Range> ranges) {

  /** The bounds of one partition field, still encoded. */
  public record Range(
      boolean containsNull, @Nullable ByteBuffer lower, @Nullable ByteBuffer upper) {}

  /** How many live files the list claims, or -1 if it does not say. Some writers get it wrong. */
  public long claimedLiveFiles() {
    return addedFiles == null || existingFiles == null ? -1 : (long) addedFiles + existingFiles;
  }

  /** Likewise for the records in those files. Some writers put 0 where they did not count. */
  public long claimedLiveRecords() {
    long records = addedRows == null || existingRows == null ? -1 : addedRows + existingRows;
    return records == 0 && claimedLiveFiles() != 0 ? -1 : records;
  }
}
