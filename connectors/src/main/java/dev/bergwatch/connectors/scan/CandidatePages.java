package dev.bergwatch.connectors.scan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.JavaHash;
import org.jspecify.annotations.Nullable;

/**
 * Groups a scan's candidate files by partition, as the planner does, while holding no more than a
 * limit. When they do not fit, the scan is repeated for the partitions that were put off.
 *
 * <p>Most partitions of a large table have a small file or two and need nothing. So the first pass
 * adds up the weight of what it puts off, by hash, and later passes skip what is surely too light.
 */
final class CandidatePages {
  private static final int WEIGHT_BITS = 21;

  /** Just under 1, for rounding: letting a partition through is never wrong. */
  private static final float HEAVY = 0.99f;

  private final int specId;
  private final StructLike olderSpecs;
  private final Comparator<StructLike> order;
  private final JavaHash<StructLike> hash;
  private final int limit;
  private final ToDoubleFunction<FileScanTask> weight;
  private final TreeMap<StructLike, List<FileScanTask>> page;
  private float[] weights = new float[0];
  private int held;
  private @Nullable StructLike from;
  private @Nullable StructLike until;

  /** Files whose {@code weight} adds up to less than 1 must be of no interest to the planner. */
  CandidatePages(PartitionSpec spec, int limit, ToDoubleFunction<FileScanTask> weight) {
    this.specId = spec.specId();
    this.olderSpecs = GenericRecord.create(spec.partitionType());
    this.order = Comparators.forType(spec.partitionType());
    this.hash = JavaHash.forType(spec.partitionType());
    this.limit = limit;
    this.weight = weight;
    this.page = new TreeMap<>(order);
  }

  /**
   * Takes a file of the current pass. Of a single partition over the limit, the rest is dropped.
   */
  void offer(FileScanTask task) {
    StructLike key = task.file().specId() == specId ? task.file().partition() : olderSpecs;
    if (from != null && (order.compare(key, from) < 0 || weights[slot(key)] < HEAVY)) {
      return;
    }
    if (until != null && order.compare(key, until) >= 0) {
      putOff(key, task);
      return;
    }
    List<FileScanTask> partition = page.computeIfAbsent(key, unused -> new ArrayList<>());
    if (partition.size() == limit) {
      return;
    }
    partition.add(task);
    if (++held > limit) {
      Map.Entry<StructLike, List<FileScanTask>> last = page.pollLastEntry();
      last.getValue().forEach(evicted -> putOff(last.getKey(), evicted));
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

  private void putOff(StructLike key, FileScanTask task) {
    if (weights.length == 0) {
      weights = new float[1 << WEIGHT_BITS];
    }
    if (from == null) {
      weights[slot(key)] += (float) weight.applyAsDouble(task);
    }
  }

  private int slot(StructLike key) {
    return (hash.hash(key) * 0x9E3779B9) >>> (Integer.SIZE - WEIGHT_BITS);
  }
}
