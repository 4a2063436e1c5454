package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.connectors.scan.Work;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.MaintenanceStatement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement that would do something now, and what it would do. */
record PlannedAction(
    Target target, Work work, String sql, Map<String, MaintenanceStatement> engines) {
  private static final int WITNESSES = 8;

  /** Starting a job is taken to cost as much as rewriting this many bytes. */
  private static final double LAUNCH_COST_BYTES = 1L << 30;

  /** Files saved, to write or to merge on read, for each GiB of cost. */
  double priority() {
    long gain = Math.max(1, Math.abs(work.inputs() - work.outputs()) + work.deletesApplied());
    return Math.round(1000 * gain / (1 + work.bytes() / LAUNCH_COST_BYTES)) / 1000.0;
  }

  /** A few of the inputs. Once none of them is an input any more, the work has been done. */
  List<Long> witnesses() {
    return work.hashes().sorted().limit(WITNESSES).boxed().toList();
  }

  boolean consumesAny(List<Long> witnesses) {
    return work.hashes().anyMatch(witnesses::contains);
  }

  /** Of what would be run. Notes are left out, since they come and go as the work grows. */
  long sqlHash() {
    List<@Nullable String> parts = new ArrayList<>(List.of(sql));
    engines.forEach((name, other) -> Collections.addAll(parts, name, other.setup(), other.sql()));
    return Fingerprint.of(parts.toArray()).high();
  }

  /** Changes with the statement and with any input. */
  long hash() {
    return sqlHash() + work.hashes().sum();
  }
}
