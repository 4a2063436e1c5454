package dev.bergwatch.analysis.maintenance;

import java.util.List;
import java.util.Map;

/**
 * What a check must look at. Manifests and snapshots are cheap, so every check looks at them.
 *
 * @param partitions of no concern if {@code whole}
 * @param known those that have requests already; they are not read for that
 * @param open the requests that the check may resolve
 */
record PlanScope(
    boolean whole,
    List<Partition> partitions,
    List<Partition> known,
    Map<Target, RequestState> open) {
  static final PlanScope WHOLE_TABLE = new PlanScope(true, List.of(), List.of(), Map.of());
}
