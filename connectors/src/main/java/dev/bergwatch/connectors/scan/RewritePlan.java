package dev.bergwatch.connectors.scan;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;

/** The file groups that a planner chose, gathered into the statements that would rewrite them. */
public final class RewritePlan {
  private final PartitionFilters slicer;
  private final Map<PartitionFilter, Work> bySlice = new LinkedHashMap<>();
  private boolean indivisible;

  RewritePlan(PartitionFilters slicer) {
    this.slicer = slicer;
  }

  /**
   * Whether a group was chosen that no slice selects, as one of an older spec is. A statement
   * without a filter must then do all the work, or it would leave the other statements empty; so a
   * plan of some slices only is not the whole truth.
   */
  public boolean indivisible() {
    return indivisible;
  }

  /** One entry for each statement. No file is in two. */
  public Map<PartitionFilter, Work> statements() {
    return Collections.unmodifiableMap(bySlice);
  }

  /** The work to which a group of the planner's belongs. */
  Work workOf(List<? extends ContentFile<?>> group) {
    ContentFile<?> first = group.get(0);
    boolean oneSpec = group.stream().allMatch(file -> file.specId() == first.specId());
    Optional<PartitionFilter> slice =
        oneSpec ? slicer.of(first.specId(), first.partition()) : Optional.empty();
    if (slice.isEmpty() && !indivisible) {
      indivisible = true;
      Work all = bySlice.values().stream().reduce(new Work(), Work::absorb);
      bySlice.clear();
      bySlice.put(PartitionFilter.WHOLE_TABLE, all);
    }
    return bySlice.computeIfAbsent(
        indivisible ? PartitionFilter.WHOLE_TABLE : slice.orElseThrow(), unused -> new Work());
  }

  void discardIf(Predicate<Work> pointless) {
    bySlice.values().removeIf(pointless);
    indivisible &= !bySlice.isEmpty();
  }
}
