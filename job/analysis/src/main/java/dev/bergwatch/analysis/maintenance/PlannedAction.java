package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.connectors.scan.Work;
import dev.bergwatch.model.event.Fingerprint;
import java.util.List;

/** A statement that would do something now, and what it would do. */
record PlannedAction(Target target, Work work, String sql) {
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

  long sqlHash() {
    return Fingerprint.of(sql).high();
  }

  /** Changes with the statement and with any input. */
  long hash() {
    return sqlHash() + work.hashes().sum();
  }
}
