package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.model.digest.Definition;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.Snapshots;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A table's whole state, as its first event and {@code table.described} give it. */
public final class TableDescription {
  private TableDescription() {}

  /** Of a table whose cursor is at this version. */
  public static TableBaseline of(TableVersion head, Cursor cursor, Masking masking) {
    Digest digest = Digest.of(head.ref(), head.metadata(), masking, cursor.tableId());
    return of(digest, head.metadata(), id -> branchesOf(id, digest), masking, null);
  }

  /** What events have said of a table that cannot be read; empty if they have said nothing. */
  public static Optional<TableBaseline> lastKnown(Cursor cursor, Masking masking) {
    VersionTransition transition = cursor.transition();
    boolean told = transition != null && !transition.position().equals(Position.START);
    return Optional.ofNullable(told ? cursor.latest() : cursor.digest())
        .map(digest -> of(digest, null, id -> List.of(), masking, null));
  }

  /**
   * @param branches gives those that reach a snapshot
   * @param origin for a table's first event
   */
  static TableBaseline of(
      Digest digest,
      @Nullable TableMetadata metadata,
      LongFunction<List<String>> branches,
      Masking masking,
      @Nullable Origin origin) {
    Definition definition = digest.definition();
    Map<String, TableBaseline.Ref> refs = new TreeMap<>();
    digest
        .refs()
        .forEach(
            (name, ref) ->
                refs.put(name, new TableBaseline.Ref(ref.type(), Long.toString(ref.snapshotId()))));
    Snapshot current = metadata == null ? null : metadata.currentSnapshot();
    Predecessor predecessor = origin == null ? null : origin.predecessor();
    List<FieldChange> changes =
        predecessor == null ? null : predecessor.schemaChangesTo(definition);
    return new TableBaseline(
        definition.formatVersion(),
        definition.location(),
        // A stored digest was masked under the settings of its day.
        masking.properties(definition.shownProperties()),
        EventJson.tree(definition.schemaJson()),
        EventJson.tree(definition.specJson()),
        EventJson.tree(definition.sortOrderJson()),
        refs,
        current == null
            ? null
            : Snapshots.describe(current, branches.apply(current.snapshotId()), masking),
        metadata == null || current == null
            ? null
            : lastDataCommit(metadata, digest.snapshots().lineOf(current.snapshotId())),
        origin != null && origin.hasHistory() ? EventJson.time(origin.watchedSinceMs()) : null,
        predecessor == null ? null : predecessor.uuid(),
        changes,
        changes == null ? null : FieldChange.anyBreaking(changes));
  }

  private static List<String> branchesOf(long snapshotId, Digest digest) {
    return digest.refs().entrySet().stream()
        .filter(ref -> ref.getValue().branch())
        .filter(ref -> digest.snapshots().lineOf(ref.getValue().snapshotId()).contains(snapshotId))
        .map(Map.Entry::getKey)
        .toList();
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
