package dev.bergwatch.connectors.delta;

import dev.bergwatch.connectors.manifest.ManifestEntry;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.PartitionPublished;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** Files, records and bytes by partition, in the order in which the partitions first appear. */
final class PartitionTotals {
  /** Past this many, totals are sent and begun again; consumers add them up. */
  static final int MAX_PARTITIONS = 10_000;

  /**
   * @param json its values, as events have them
   */
  record Partition(int specId, String json) {}

  /** What is counted of one file. */
  record File(Partition partition, boolean holdsDeletes, long recordCount, long sizeBytes) {
    static File of(int specId, String partition, ManifestEntry entry) {
      return new File(
          new Partition(specId, partition),
          entry.holdsDeletes(),
          entry.recordCount(),
          entry.sizeBytes());
    }
  }

  private final Snapshot snapshot;
  private final Map<Partition, long[]> totals = new LinkedHashMap<>();

  PartitionTotals(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  /** Returns false, without counting the file, if it would be in one partition too many. */
  boolean add(File file, boolean removed) {
    long[] sums = totals.get(file.partition());
    if (sums == null) {
      if (totals.size() == MAX_PARTITIONS) {
        return false;
      }
      sums = new long[12];
      totals.put(file.partition(), sums);
    }
    // In the order of PartitionPublished's components.
    int at = (file.holdsDeletes() ? 6 : 0) + (removed ? 3 : 0);
    sums[at]++;
    sums[at + 1] += file.recordCount();
    sums[at + 2] += file.sizeBytes();
    return true;
  }

  void send(Consumer<PartitionPublished> out) {
    totals.forEach((partition, sums) -> out.accept(published(partition, sums)));
  }

  void clear() {
    totals.clear();
  }

  private PartitionPublished published(Partition partition, long[] sums) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    EventJson.tree(partition.json())
        .properties()
        .forEach(field -> values.put(field.getKey(), field.getValue().textValue()));
    return new PartitionPublished(
        Long.toString(snapshot.snapshotId()),
        snapshot.operation(),
        partition.specId(),
        values,
        sums[0],
        sums[1],
        sums[2],
        sums[3],
        sums[4],
        sums[5],
        sums[6],
        sums[7],
        sums[8],
        sums[9],
        sums[10],
        sums[11]);
  }
}
