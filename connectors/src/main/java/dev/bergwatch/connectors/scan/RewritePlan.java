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
  private final PartitionFilters filters;
  private final Map<PartitionFilter, Work> byFilter = new LinkedHashMap<>();
  private boolean indivisible;

  RewritePlan(PartitionFilters filters) {
    this.filters = filters;
  }

  /**
   * Whether a group was chosen that no filter selects, as one of an older spec is. A statement
   * without a filter must then do all the work, or it would leave the other statements empty; so a
   * plan of some partitions only is not the whole truth.
   */
  public boolean indivisible() {
    return indivisible;
  }

  /** One entry for each statement. No file is in two. */
  public Map<PartitionFilter, Work> statements() {
    return Collections.unmodifiableMap(byFilter);
  }

  /** The work to which a group of the planner's belongs. */
  Work workOf(List<? extends ContentFile<?>> group) {
    ContentFile<?> first = group.get(0);
    boolean oneSpec = group.stream().allMatch(file -> file.specId() == first.specId());
    Optional<PartitionFilter> filter =
        oneSpec ? filters.of(first.specId(), first.partition()) : Optional.empty();
    if (filter.isEmpty() && !indivisible) {
      indivisible = true;
      Work all = byFilter.values().stream().reduce(new Work(), Work::absorb);
      byFilter.clear();
      byFilter.put(PartitionFilter.WHOLE_TABLE, all);
    }
    return byFilter.computeIfAbsent(
        indivisible ? PartitionFilter.WHOLE_TABLE : filter.orElseThrow(), unused -> new Work());
  }

  void discardIf(Predicate<Work> pointless) {
    byFilter.values().removeIf(pointless);
    indivisible &= !byFilter.isEmpty();
  }
}
