package dev.bergwatch.connectors.scan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Comparators;
import org.jspecify.annotations.Nullable;

/**
 * Groups a scan's candidate files by partition, as the planner does, while holding no more than a
 * limit. When they do not fit, the scan is repeated for the partitions that were left out.
 */
final class CandidatePages {
  private final int specId;
  private final StructLike olderSpecs;
  private final Comparator<StructLike> order;
  private final int limit;
  private final TreeMap<StructLike, List<FileScanTask>> page;
  private int held;
  private @Nullable StructLike from;
  private @Nullable StructLike until;

  CandidatePages(PartitionSpec spec, int limit) {
    this.specId = spec.specId();
    this.olderSpecs = GenericRecord.create(spec.partitionType());
    this.order = Comparators.forType(spec.partitionType());
    this.limit = limit;
    this.page = new TreeMap<>(order);
  }

  /**
   * Takes a file of the current pass. Of a single partition over the limit, the rest is dropped.
   */
  void offer(FileScanTask task) {
    StructLike key = task.file().specId() == specId ? task.file().partition() : olderSpecs;
    if ((from != null && order.compare(key, from) < 0)
        || (until != null && order.compare(key, until) >= 0)) {
      return;
    }
    List<FileScanTask> partition = page.computeIfAbsent(key, unused -> new ArrayList<>());
    if (partition.size() == limit) {
      return;
    }
    partition.add(task);
    if (++held > limit) {
      Map.Entry<StructLike, List<FileScanTask>> last = page.pollLastEntry();
      held -= last.getValue().size();
      until = last.getKey();
    }
  }

  /** Hands over the pass's partitions, and says whether another pass is needed. */
  boolean finishPass(Consumer<List<FileScanTask>> partitions) {
    page.values().forEach(partitions);
    page.clear();
    held = 0;
    from = until;
    until = null;
    return from != null;
  }
}
