package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.model.digest.Change;
import dev.bergwatch.model.digest.Definition;
import dev.bergwatch.model.digest.DefinitionDiff;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.Snapshots;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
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
      changes.add(
          baseline(requireNonNull(cursor.origin()), transition.target(), plan, metadata, masking));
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

  private static Change baseline(
      Origin origin,
      Digest digest,
      SnapshotPlan plan,
      @Nullable TableMetadata metadata,
      Masking masking) {
    Definition definition = digest.definition();
    Map<String, TableBaseline.Ref> refs = new TreeMap<>();
    digest
        .refs()
        .forEach(
            (name, ref) ->
                refs.put(name, new TableBaseline.Ref(ref.type(), Long.toString(ref.snapshotId()))));
    Snapshot current = metadata == null ? null : metadata.currentSnapshot();
    Predecessor predecessor = origin.predecessor();
    List<FieldChange> changes =
        predecessor == null ? null : predecessor.schemaChangesTo(definition);
    TableBaseline baseline =
        new TableBaseline(
            definition.formatVersion(),
            definition.location(),
            definition.shownProperties(),
            EventJson.tree(definition.schemaJson()),
            EventJson.tree(definition.specJson()),
            EventJson.tree(definition.sortOrderJson()),
            refs,
            current == null
                ? null
                : Snapshots.describe(current, plan.branchesOf(current.snapshotId()), masking),
            metadata == null || current == null
                ? null
                : lastDataCommit(metadata, digest.snapshots().lineOf(current.snapshotId())),
            origin.hasHistory() ? EventJson.time(origin.watchedSinceMs()) : null,
            predecessor == null ? null : predecessor.uuid(),
            changes,
            changes == null ? null : FieldChange.anyBreaking(changes));
    return new Change(
        origin.created() ? EventType.TABLE_CREATED : EventType.TABLE_DISCOVERED, "", baseline);
  }

  private static @Nullable String lastDataCommit(TableMetadata metadata, Set<Long> newestFirst) {
    return newestFirst.stream()
        .map(metadata::snapshot)
        .filter(
            snapshot -> snapshot != null && !DataOperations.REPLACE.equals(snapshot.operation()))
        .findFirst()
        .map(snapshot -> EventJson.time(snapshot.timestampMillis()))
        .orElse(null);
  }
}
