package dev.bergwatch.analysis.alerts;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.SnapshotInfo;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * Watches the total records of one table's {@code main}.
 *
 * <p>Some writers overwrite with two snapshots in one version, a delete and an append. So an alert
 * is held until the next snapshot or the version's end shows that the records stayed away.
 */
final class RecordsHalvedRule {
  private @Nullable String headId;
  private long headRecords = SnapshotSummaryView.UNKNOWN;
  private @Nullable Event held;
  private long recordsBeforeHeld;

  void startAt(SnapshotInfo head) {
    headId = head.snapshotId();
    headRecords = new SnapshotSummaryView(head).records();
  }

  /** Follows a snapshot that reached {@code main}. A null rule only keeps count. */
  void published(SnapshotInfo snapshot, @Nullable Rule rule, Cause cause, Consumer<Event> out) {
    SnapshotSummaryView totals = new SnapshotSummaryView(snapshot);
    // A snapshot that starts a branch counts its totals from zero, so our own sum is preferred.
    boolean follows =
        headRecords >= 0 && totals.counted() && Objects.equals(headId, snapshot.parentSnapshotId());
    long after = follows ? headRecords + totals.recordsGained() : totals.records();
    long before = after - totals.recordsGained();
    if (after > recordsBeforeHeld / 2) {
      held = null;
    }
    release(out);

    if (rule != null && !totals.rewrite() && before > 0 && after >= 0 && after <= before / 2) {
      String message =
          String.format(
              Locale.ROOT,
              "Snapshot %s (%s) cut the records of main from %,d to %,d",
              snapshot.snapshotId(),
              snapshot.operation(),
              before,
              after);
      RuleMatch match =
          new RuleMatch(
              SnapshotRef.MAIN_BRANCH, message, Long.toString(before), Long.toString(after));
      held = cause.raise(rule, match);
      recordsBeforeHeld = before;
    }
    headId = snapshot.snapshotId();
    headRecords = after;
  }

  void release(Consumer<Event> out) {
    if (held != null) {
      out.accept(held);
      held = null;
    }
  }

  void write(StateWriter out) {
    out.optionalText(headId)
        .number(headRecords)
        .optional(held, StoredEvent::write)
        .number(recordsBeforeHeld);
  }

  void read(StateReader in) {
    headId = in.optionalText();
    headRecords = in.number();
    held = in.optional(StoredEvent::read);
    recordsBeforeHeld = in.number();
  }
}
