package dev.bergwatch.connectors.manifest;

import java.util.List;
import java.util.Objects;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A listed manifest as Iceberg's planners take it.
 *
 * @param spec null if the table no longer has it
 */
record PlannerManifest(ListedManifest listed, @Nullable PartitionSpec spec)
    implements ManifestFile {

  @Override
  public String path() {
    return listed.path();
  }

  @Override
  public long length() {
    return listed.length();
  }

  @Override
  public int partitionSpecId() {
    return listed.specId();
  }

  @Override
  public ManifestContent content() {
    return listed.holdsDeletes() ? ManifestContent.DELETES : ManifestContent.DATA;
  }

  @Override
  public long sequenceNumber() {
    return listed.sequenceNumber();
  }

  @Override
  public long minSequenceNumber() {
    return listed.minSequenceNumber();
  }

  /** Format 1 may leave it out, and Iceberg's reader insists on one. */
  @Override
  public Long snapshotId() {
    return Objects.requireNonNullElse(listed.addedSnapshotId(), -1L);
  }

  /** A list that claims no entry at all was not filled in, and the planners would skip the file. */
  @Override
  public boolean hasAddedFiles() {
    return ManifestFile.super.hasAddedFiles() || !(hasExistingFiles() || hasDeletedFiles());
  }

  @Override
  public @Nullable Integer addedFilesCount() {
    return listed.addedFiles();
  }

  @Override
  public @Nullable Long addedRowsCount() {
    return listed.addedRows();
  }

  @Override
  public @Nullable Integer existingFilesCount() {
    return listed.existingFiles();
  }

  @Override
  public @Nullable Long existingRowsCount() {
    return listed.existingRows();
  }

  @Override
  public @Nullable Integer deletedFilesCount() {
    return listed.deletedFiles();
  }

  @Override
  public @Nullable Long deletedRowsCount() {
    return listed.deletedRows();
  }

  /** Null, which rules nothing out, unless every field has a range that can be decoded. */
  @Override
  public @Nullable List<PartitionFieldSummary> partitions() {
    if (spec == null || spec.fields().size() != listed.ranges().size()) {
      return null;
    }
    List<Types.NestedField> fields = spec.partitionType().fields();
    for (int i = 0; i < fields.size(); i++) {
      Type type = fields.get(i).type();
      ListedManifest.Range range = listed.ranges().get(i);
      boolean allNull = range.lower() == null && range.upper() == null && range.containsNull();
      if (!allNull
          && (IcebergForms.value(type, range.lower()) == null
              || IcebergForms.value(type, range.upper()) == null)) {
        return null;
      }
    }
    return listed.ranges().stream().map(IcebergForms::range).toList();
  }

  @Override
  public ManifestFile copy() {
    return this;
  }
}
