package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.model.digest.Change;
import dev.bergwatch.model.digest.DefinitionDiff;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The events that open a version: the baseline or a gap, then what changed in the definition. */
final class VersionStartEvents {
  private VersionStartEvents() {}

  static List<Change> of(
      Cursor cursor,
      VersionTransition transition,
      SnapshotPlan plan,
      @Nullable TableMetadata metadata,
      Masking masking) {
    List<Change> changes = new ArrayList<>();
    Digest before = cursor.digest();
    if (before == null) {
      Origin origin = requireNonNull(cursor.origin());
      changes.add(
          new Change(
              origin.created() ? EventType.TABLE_CREATED : EventType.TABLE_DISCOVERED,
              "",
              TableDescription.of(
                  transition.target(), metadata, plan::branchesOf, masking, origin)));
    }
    boolean keepsNoLog = metadata != null && metadata.previousFiles().isEmpty();
    gap(transition, plan, keepsNoLog)
        .ifPresent(gap -> changes.add(new Change(EventType.GAP_DETECTED, "", gap)));
    if (before != null) {
      changes.addAll(
          DefinitionDiff.between(
              before.definition(), transition.target().definition(), cursor.tableId()));
    }
    return changes;
  }

  private static Optional<Gap> gap(
      VersionTransition transition, SnapshotPlan plan, boolean keepsNoLog) {
    String lost =
        transition.lostVersions() > 1
            ? "At least " + transition.lostVersions() + " versions"
            : "At least one version";
    String merged = " The net change is reported; a change that was undone cannot be seen.";
    return Optional.ofNullable(
        switch (transition.kind()) {
          case NEXT, RESYNC, CUT_SHORT -> null;
          case BASELINE, FULL_BASELINE ->
              transition.lostVersions() == 0
                  ? null
                  : new Gap(
                      Gap.Reason.METADATA_MISSING,
                      null,
                      lost
                          + " from the starting point on can no longer be read, so the baseline is later.",
                      keepsNoLog);
          case AFTER_MISSING ->
              Gap.of(
                  Gap.Reason.METADATA_MISSING,
                  lost + " before this one can no longer be found." + merged);
          case AFTER_UNREADABLE ->
              Gap.of(
                  Gap.Reason.METADATA_UNREADABLE,
                  lost + " before this one cannot be parsed." + merged);
          case AFTER_OVER_LIMIT ->
              Gap.of(
                  Gap.Reason.METADATA_UNREADABLE,
                  lost
                      + " before this one is over the limit on a metadata file: too large for the heap, or nested too deeply."
                      + merged);
          case REWRITTEN ->
              Gap.of(
                  Gap.Reason.HISTORY_REWRITTEN,
                  "This version does not descend from the last one reported: history forked, or the catalog's pointer moved back."
                      + merged);
          case UNLOGGED ->
              plan.hidesCommits()
                  ? new Gap(
                      Gap.Reason.METADATA_MISSING,
                      null,
                      "The table keeps no metadata log, and more than one commit landed between two polls."
                          + merged,
                      true)
                  : null;
        });
  }
}
