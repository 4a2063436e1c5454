package dev.bergwatch.connectors.manifest;

import dev.bergwatch.model.event.ManifestInfo;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.Columns;
import dev.bergwatch.model.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;

/** Describes the manifests of one snapshot as events do, with their partition ranges decoded. */
public final class ManifestInfos {
  private final TableMetadata version;
  private final long snapshotId;
  private final Columns columns;

  public ManifestInfos(TableMetadata version, long snapshotId, Masking masking) {
    this.version = version;
    this.snapshotId = snapshotId;
    this.columns = Columns.of(version, masking);
  }

  public ManifestInfo describe(ListedManifest manifest) {
    PartitionSpec spec = version.specsById().get(manifest.specId());
    List<PartitionField> fields = spec == null ? List.of() : spec.fields();
    List<ManifestInfo.PartitionRange> ranges = new ArrayList<>();
    for (int i = 0; i < Math.min(fields.size(), manifest.ranges().size()); i++) {
      ranges.add(describe(fields.get(i), manifest.ranges().get(i)));
    }
    return new ManifestInfo(
        Long.toString(snapshotId),
        manifest.path(),
        manifest.length(),
        manifest.holdsDeletes() ? "deletes" : "data",
        manifest.specId(),
        manifest.sequenceNumber(),
        manifest.addedFiles(),
        manifest.existingFiles(),
        manifest.deletedFiles(),
        ranges);
  }

  private ManifestInfo.PartitionRange describe(PartitionField field, ListedManifest.Range range) {
    if (columns.hides(field)) {
      return new ManifestInfo.PartitionRange(
          field.name(), Masking.MASK, Masking.MASK, range.containsNull(), null, null);
    }
    ValueText text = columns.text(field);
    String lower = range.lower() == null ? null : text.bound(range.lower());
    String upper = range.upper() == null ? null : text.bound(range.upper());
    return new ManifestInfo.PartitionRange(
        field.name(),
        lower,
        upper,
        range.containsNull(),
        lower == null && range.lower() != null ? ValueText.hex(range.lower()) : null,
        upper == null && range.upper() != null ? ValueText.hex(range.upper()) : null);
  }
}
