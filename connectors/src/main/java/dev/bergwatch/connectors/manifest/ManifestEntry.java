package dev.bergwatch.connectors.manifest;

import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetadataColumns;
import org.jspecify.annotations.Nullable;

/** The entry that a {@link ManifestReader} is at. One object is reused, so nothing may keep it. */
public final class ManifestEntry {
  /** Stands for a number that the manifest leaves out. */
  static final long ABSENT = Long.MIN_VALUE;

  /** In the order of the spec's codes. */
  public enum Status {
    EXISTING,
    ADDED,
    DELETED
  }

  private static final List<Status> STATUSES = List.of(Status.values());

  final ByteSlice path = new ByteSlice();
  final ByteSlice format = new ByteSlice();
  final ByteSlice referencedDataFile = new ByteSlice();
  final List<EntryLayout.StoredField> partitionFields;
  final ByteSlice[] partition;
  final ColumnStatistics statistics = new ColumnStatistics();
  final List<Integer> equalityIds = new ArrayList<>();
  long position = -1;
  long statusCode;
  long snapshotId;
  long dataSequenceNumber;
  long fileSequenceNumber;
  long content;
  long recordCount;
  long sizeBytes;
  long contentOffset;
  long contentSizeBytes;
  long sortOrderId;
  long firstRowId;
  long rowIdInBlock;

  ManifestEntry(List<EntryLayout.StoredField> partitionFields) {
    this.partitionFields = partitionFields;
    partition =
        Stream.generate(ByteSlice::new).limit(partitionFields.size()).toArray(ByteSlice[]::new);
  }

  /** Counts all entries of the manifest from 0. */
  public long position() {
    return position;
  }

  public Status status() {
    return STATUSES.get((int) statusCode);
  }

  public boolean live() {
    return status() != Status.DELETED;
  }

  /** The snapshot that added or deleted the file, as far as the writer got that right. */
  public @Nullable Long snapshotId() {
    return boxed(snapshotId);
  }

  public @Nullable Long dataSequenceNumber() {
    return boxed(dataSequenceNumber);
  }

  public @Nullable Long fileSequenceNumber() {
    return boxed(fileSequenceNumber);
  }

  /**
   * If the file inherits its first row id: how far that is from its block's first, which depends on
   * all blocks before.
   */
  public @Nullable Long rowIdInBlock() {
    return boxed(rowIdInBlock);
  }

  /** The path as recorded, whatever the masking. */
  public String path() {
    return path.text();
  }

  public boolean holdsDeletes() {
    return content != 0;
  }

  public boolean holdsEqualityDeletes() {
    return content == FileContent.EQUALITY_DELETES.id();
  }

  public boolean isDeletionVector() {
    return contentOffset != ABSENT;
  }

  /** The one data file that these position deletes are for, if the manifest tells. */
  public @Nullable String referencedDataFile() {
    if (referencedDataFile.present()) {
      return referencedDataFile.text();
    }
    return statistics.present().stream()
        .filter(column -> column.id == MetadataColumns.DELETE_FILE_PATH.fieldId())
        .filter(paths -> paths.has(ColumnStatistics.LOWER) && paths.has(ColumnStatistics.UPPER))
        .filter(paths -> paths.lower.holds(paths.upper.copy()))
        .map(paths -> paths.lower.text())
        .findAny()
        .orElse(null);
  }

  public long recordCount() {
    return recordCount;
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  /** Feeds in what makes this one file: its path and, for a deletion vector, its offset. */
  public void identify(MessageDigest digest) {
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      digest.update((byte) (contentOffset >>> shift));
    }
    digest.update(path.data, path.offset, path.length);
  }

  /** Where in {@link #partition} each of a spec's fields is, or -1. */
  int[] positionsOf(List<Integer> fieldIds) {
    List<Integer> storedIds = partitionFields.stream().map(EntryLayout.StoredField::id).toList();
    // Format 1 writers may leave the ids out, or number the fields anew in each spec.
    boolean byId = fieldIds.containsAll(storedIds);
    int[] positions = new int[fieldIds.size()];
    Arrays.setAll(
        positions, i -> byId ? storedIds.indexOf(fieldIds.get(i)) : i < storedIds.size() ? i : -1);
    return positions;
  }

  void clear() {
    path.clear();
    format.clear();
    referencedDataFile.clear();
    for (ByteSlice value : partition) {
      value.clear();
    }
    statistics.clear();
    equalityIds.clear();
    statusCode = ABSENT;
    snapshotId = ABSENT;
    dataSequenceNumber = ABSENT;
    fileSequenceNumber = ABSENT;
    content = 0;
    recordCount = 0;
    sizeBytes = 0;
    contentOffset = ABSENT;
    contentSizeBytes = ABSENT;
    sortOrderId = ABSENT;
    firstRowId = ABSENT;
    rowIdInBlock = ABSENT;
  }

  void check() throws IOException {
    if (!path.present() || statusCode < 0 || statusCode > 2 || content < 0 || content > 2) {
      throw new IOException("an entry has no path, or an unknown status or content");
    }
  }

  static @Nullable Long boxed(long value) {
    return value == ABSENT ? null : Long.valueOf(value);
  }
}
