package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.state.StoredEvent;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.model.digest.SnapshotSummaryView;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.VersionCompleted;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * The rules about one table's {@code main}, which judge a version as a whole: readers never see
 * what lies between its snapshots.
 */
final class MainBranchRules {
  private static final long UNKNOWN = -1;

  /** As last counted, for when the source can no longer read that snapshot. */
  private long headRecords = UNKNOWN;

  // Of the version under way.
  private @Nullable Write culprit;
  private boolean rebuilt;
  private boolean rewroteRecords;
  private boolean moved;
  private boolean rollbackRaised;

  /** An alert that state of format 1 was holding until the version's end. */
  private @Nullable Event held;

  /** The version's first snapshot that can have lost records or, if none can, its last. */
  private record Write(
      String eventId, String snapshotId, @Nullable String operation, boolean losesNothing) {}

  void published(ChangeEvent event) {
    SnapshotInfo snapshot = event.data(SnapshotInfo.class);
    SnapshotSummaryView summary = new SnapshotSummaryView(snapshot);
    boolean root = snapshot.parentSnapshotId() == null;
    rebuilt |= root;
    rewroteRecords |= summary.rewrite() || summary.addsData();
    if (culprit == null || culprit.losesNothing()) {
      culprit =
          new Write(
              event.id(),
              snapshot.snapshotId(),
              snapshot.operation(),
              summary.rewrite() || (!root && "append".equals(snapshot.operation())));
    }
  }

  /**
   * Judges a change of any ref.
   *
   * @param historyLost whether a gap in the log came earlier in the version
   */
  void refChanged(RefChange ref, boolean historyLost, BuiltInAlerts alerts) {
    if (!ref.name().equals(SnapshotRef.MAIN_BRANCH)) {
      return;
    }
    moved = ref.change() == RefChange.Kind.MOVED;
    String before = ref.oldSnapshotId();
    String after = ref.newSnapshotId();
    String message =
        switch (ref.change()) {
          case ROLLED_BACK ->
              "main was rolled back from snapshot %s to %s".formatted(before, after);
          case REMOVED -> "main was removed; it was at snapshot " + before;
          // With history missing, an ordinary advance also looks like a move.
          case MOVED ->
              historyLost
                  ? null
                  : "main was replaced: snapshot %s does not descend from %s"
                      .formatted(after, before);
          case CREATED, ADVANCED, UPDATED -> null;
        };
    if (message == null) {
      return;
    }
    // A rebuild is routine, and records-halved tells of one that went wrong. Any other move goes
    // back.
    UnaryOperator<Rule> grade =
        rule ->
            rebuilt && ref.change() == RefChange.Kind.MOVED
                ? rule.byDefault(Severity.WARNING)
                : rule;
    alerts.raiseDistinct(
        BuiltIn.MAIN_REWRITTEN, grade, new RuleMatch(ref.name(), message, before, after));
    rollbackRaised =
        ref.change() == RefChange.Kind.ROLLED_BACK
            && alerts
                .rule(BuiltIn.MAIN_REWRITTEN)
                .filter(rule -> rule.severityOf(alerts.cause().scope().key()) == Severity.CRITICAL)
                .isPresent();
  }

  void versionCompleted(ChangeEvent event, BuiltInAlerts alerts) {
    VersionCompleted.Records records = event.data(VersionCompleted.class).records();
    if (records != null && isHalved(records)) {
      raiseHalved(event, before(records), records.after(), alerts);
    }
    headRecords = records != null ? records.after() : culprit != null ? UNKNOWN : headRecords;
    culprit = null;
    rebuilt = false;
    rewroteRecords = false;
    moved = false;
    rollbackRaised = false;
    held = null;
  }

  private boolean isHalved(VersionCompleted.Records records) {
    if (rollbackRaised || (culprit != null && culprit.losesNothing() && !moved)) {
      return false;
    }
    // Writing records anew applies the equality deletes, so the old count may be that much too
    // high.
    long atLeast = before(records) - (rewroteRecords ? records.oldEqualityDeletes() : 0);
    return before(records) > 0 && records.after() <= Math.max(0, atLeast) / 2;
  }

  private long before(VersionCompleted.Records records) {
    return Objects.requireNonNullElse(records.before(), headRecords);
  }

  private void raiseHalved(ChangeEvent end, long before, long after, BuiltInAlerts alerts) {
    if (held != null) {
      alerts.out().accept(held);
      return;
    }
    String who =
        culprit == null
            ? "Version " + Locations.fileName(String.valueOf(end.metadataFile()))
            : "Snapshot %s (%s)".formatted(culprit.snapshotId(), culprit.operation());
    String message =
        "%s cut the records of main from %s to %s"
            .formatted(who, Text.number(before), Text.number(after));
    ChangeEvent cause =
        culprit == null
            ? end
            : new ChangeEvent(
                culprit.eventId(),
                EventType.SNAPSHOT_PUBLISHED,
                end.catalog(),
                end.subject(),
                end.time(),
                end.tableUuid(),
                end.metadataFile(),
                new NoData());
    alerts
        .causedBy(cause)
        .raiseDistinct(
            BuiltIn.RECORDS_HALVED,
            rule -> rule,
            new RuleMatch(
                SnapshotRef.MAIN_BRANCH, message, Long.toString(before), Long.toString(after)));
  }

  void write(StateWriter out) {
    out.number(headRecords).optional(held, StoredEvent::write);
    out.optional(
        culprit,
        (to, write) ->
            to.text(write.eventId())
                .text(write.snapshotId())
                .optionalText(write.operation())
                .flag(write.losesNothing()));
    out.flag(rebuilt).flag(rewroteRecords).flag(moved).flag(rollbackRaised);
  }

  void read(StateReader in, int format) {
    if (format == 1) {
      // The head's id, a count that came from summaries, and what the held alert compared it with.
      in.optionalText();
      in.number();
      held = in.optional(StoredEvent::read);
      in.number();
      return;
    }
    headRecords = in.number();
    held = in.optional(StoredEvent::read);
    culprit =
        in.optional(from -> new Write(from.text(), from.text(), from.optionalText(), from.flag()));
    rebuilt = in.flag();
    rewroteRecords = in.flag();
    moved = in.flag();
    rollbackRaised = in.flag();
  }
}
