package dev.bergwatch.connectors.scan.filter;

import dev.bergwatch.connectors.manifest.IcebergForms;
import dev.bergwatch.connectors.manifest.ManifestEntry;
import dev.bergwatch.model.event.Fingerprint;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;

/** Which delete files can apply to the data files that a scan keeps, by the spec's scope rules. */
final class DeleteScope {
  /** With more data files than this, every delete file is taken to apply. */
  private static final int MAX_DATA_FILES = 500_000;

  private final TableMetadata version;
  private final Set<Fingerprint> paths = new HashSet<>();
  private final Map<Partition, Long> oldestByPartition = new HashMap<>();
  private long oldest = Long.MAX_VALUE;

  private record Partition(int specId, List<Optional<ByteBuffer>> values) {}

  DeleteScope(TableMetadata version) {
    this.version = version;
  }

  void keep(int specId, ManifestEntry data) {
    if (paths.size() < MAX_DATA_FILES) {
      long sequenceNumber = Objects.requireNonNullElse(data.dataSequenceNumber(), 0L);
      paths.add(Fingerprint.of(data.path()));
      oldestByPartition.merge(
          new Partition(specId, IcebergForms.partitionKey(data)), sequenceNumber, Math::min);
      oldest = Math.min(oldest, sequenceNumber);
    }
  }

  boolean mayApply(int specId, ManifestEntry deletes) {
    Long sequenceNumber = deletes.dataSequenceNumber();
    PartitionSpec spec = version.spec(specId);
    if (paths.size() == MAX_DATA_FILES || sequenceNumber == null || spec == null) {
      return true;
    }
    long oldestInPartition =
        oldestByPartition.getOrDefault(
            new Partition(specId, IcebergForms.partitionKey(deletes)), Long.MAX_VALUE);
    if (IcebergForms.deletesByEquality(deletes)) {
      return (spec.isUnpartitioned() ? oldest : oldestInPartition) < sequenceNumber;
    }
    String target = IcebergForms.deleteTarget(deletes);
    return target == null
        ? oldestInPartition <= sequenceNumber
        : paths.contains(Fingerprint.of(target));
  }
}
