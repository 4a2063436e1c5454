package dev.bergwatch.analysis.maintenance;

import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one table that may need maintenance and have not been checked since they changed.
 */
final class Candidates {
  /** While this is set, it stands for every partition and {@link #partitions} is empty. */
  @Nullable Wait whole;

  /** The manifest list and the snapshots. */
  @Nullable Wait metadata;

  final Map<Partition, Wait> partitions = new LinkedHashMap<>();

  /** Open requests that a commit may have cured. They do not wait. */
  final Set<Target> rechecks = new LinkedHashSet<>();

  void addWhole(Wait wait) {
    whole = partitions.values().stream().reduce(whole == null ? wait : whole.and(wait), Wait::and);
    partitions.clear();
  }

  void addMetadata(Wait wait) {
    metadata = metadata == null ? wait : metadata.and(wait);
  }

  void add(Partition partition, Wait wait, int cap) {
    if (whole != null || (partitions.size() >= cap && !partitions.containsKey(partition))) {
      addWhole(wait);
    } else {
      partitions.merge(partition, wait, Wait::and);
    }
  }

  void addAll(Candidates other, int cap) {
    if (other.whole != null) {
      addWhole(other.whole);
    }
    if (other.metadata != null) {
      addMetadata(other.metadata);
    }
    other.partitions.forEach((partition, wait) -> add(partition, wait, cap));
    rechecks.addAll(other.rechecks);
  }

  /** When the first of them is due; {@link Long#MAX_VALUE} if there is none. */
  long dueMs(Policy policy, long lullMs) {
    if (!rechecks.isEmpty()) {
      return 0;
    }
    return Stream.concat(
            Stream.of(whole, metadata).filter(Objects::nonNull), partitions.values().stream())
        .mapToLong(wait -> wait.dueMs(policy, lullMs))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Removes and returns what a check that starts now will answer. */
  Candidates take(Predicate<Wait> due) {
    Candidates taken = new Candidates();
    if (whole != null && due.test(whole)) {
      taken.whole = whole;
      whole = null;
    }
    taken.metadata = metadata;
    metadata = null;
    taken.partitions.putAll(Maps.filterValues(partitions, due::test));
    partitions.values().removeIf(due);
    taken.rechecks.addAll(rechecks);
    rechecks.clear();
    return taken;
  }

  /** Whether any of them lies in the given partition, or may. */
  boolean touch(Partition partition) {
    return whole != null || partitions.keySet().stream().anyMatch(partition::includes);
  }
}
