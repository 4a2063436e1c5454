package dev.bergwatch.connectors.manifest;

import dev.bergwatch.connectors.storage.Storage;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * A table for Iceberg's planners, whose head they read through this package's reader. So they take
 * the same manifests as the events do, within the same limits, and fail in the same words.
 *
 * <p>A filter sees the statistics of partition sources alone. The table cannot be written to, and
 * reports no scan metrics to the catalog.
 */
@SuppressWarnings("serial") // Never shipped to another process.
public final class PlannerTable extends BaseTable {
  /** The planners parse these, and a writer may have set them to anything. */
  private static final Set<String> NUMERIC_PROPERTIES =
      Set.of(
          TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
          TableProperties.DELETE_TARGET_FILE_SIZE_BYTES,
          TableProperties.MANIFEST_TARGET_SIZE_BYTES,
          TableProperties.MAX_SNAPSHOT_AGE_MS,
          TableProperties.MAX_REF_AGE_MS,
          TableProperties.MIN_SNAPSHOTS_TO_KEEP);

  private final @Nullable Snapshot head;
  private final Map<String, String> usableProperties;
  private @Nullable Map<Integer, PartitionSpec> specsInUse;

  public PlannerTable(String name, TableMetadata metadata, Storage storage) {
    super(
        new StaticTableOperations(metadata, new PlannerIO(metadata, storage)), name, report -> {});
    Snapshot current = metadata.currentSnapshot();
    this.head = current == null ? null : new PlannerSnapshot(current, metadata, storage);
    this.usableProperties = new HashMap<>(metadata.properties());
    usableProperties
        .entrySet()
        .removeIf(each -> NUMERIC_PROPERTIES.contains(each.getKey()) && !isNumber(each.getValue()));
  }

  @Override
  public @Nullable Snapshot currentSnapshot() {
    return head;
  }

  @Override
  public Map<String, String> properties() {
    return usableProperties;
  }

  /** A spec that a manifest names and the table has lost counts as unpartitioned. */
  @Override
  public synchronized Map<Integer, PartitionSpec> specs() {
    if (specsInUse == null) {
      Map<Integer, PartitionSpec> specs = new HashMap<>(super.specs());
      if (head != null) {
        for (ManifestFile manifest : head.allManifests(io())) {
          specs.computeIfAbsent(
              manifest.partitionSpecId(),
              id -> PartitionSpec.builderFor(schema()).withSpecId(id).build());
        }
      }
      specsInUse = specs;
    }
    return specsInUse;
  }

  private static boolean isNumber(String text) {
    try {
      Long.parseLong(text);
      return true;
    } catch (NumberFormatException e) {
      return false;
    }
  }
}
