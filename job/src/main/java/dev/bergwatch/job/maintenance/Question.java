package dev.bergwatch.job.maintenance;

import java.util.List;

/**
 * What a check must look at. Manifests and snapshots are cheap, so every check looks at them.
 *
 * @param partitions of no concern if {@code whole}
 * @param known those that have requests already; they are not read for that
 */
record Question(boolean whole, List<Partition> partitions, List<Partition> known) {
  static final Question WHOLE_TABLE = new Question(true, List.of(), List.of());
}
