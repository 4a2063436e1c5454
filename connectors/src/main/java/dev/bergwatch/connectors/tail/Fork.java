package dev.bergwatch.connectors.tail;

import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.RefState;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A log that goes from an older version straight to a new one, past the version that was reported.
 * Either history forked there, or the writer leaves versions out of its log, as ClickHouse does
 * those of an ALTER TABLE. Only a real fork abandons something.
 *
 * @param base the older version; null if it is gone, so that any difference counts as a loss
 */
record Fork(@Nullable Digest base, Digest reported, Digest next, TableMetadata nextMetadata) {

  /** Whether the new version has all that the reported one changed since the base. */
  boolean abandonsNothing() {
    Ancestry all = next.snapshots().union(reported.snapshots());
    Set<Long> reached = new HashSet<>();
    next.refs().values().forEach(ref -> reached.addAll(all.lineOf(ref.snapshotId())));
    List<Long> added = ids(reported).filter(id -> !inBase(id)).toList();
    if (!added.stream().allMatch(id -> next.snapshots().contains(id) || reached.contains(id))) {
      return false;
    }
    // No fork from the base could know these snapshots, so other differences are later changes.
    if (base != null && !added.isEmpty()) {
      return true;
    }
    return ids(next).noneMatch(id -> inBase(id) && !reported.snapshots().contains(id))
        && keys(digest -> digest.refs().keySet()).allMatch(this::keepsRef)
        && keepsDefinition();
  }

  private boolean keepsRef(String name) {
    if (keeps(digest -> digest.refs().get(name))) {
      return true;
    }
    RefState old = reported.refs().get(name);
    RefState now = next.refs().get(name);
    // A branch may have gone on from there, by new commits alone.
    return old != null
        && now != null
        && next.snapshots().lineOf(now.snapshotId()).stream()
            .filter(reported.snapshots()::contains)
            .findFirst()
            .filter(known -> known == old.snapshotId() && known != now.snapshotId())
            .isPresent();
  }

  private boolean keepsDefinition() {
    return keeps(digest -> digest.definition().formatVersion())
        && keeps(digest -> digest.definition().location())
        && keeps(Digest::statistics)
        && keys(digest -> digest.definition().properties().keySet())
            .allMatch(key -> keeps(digest -> digest.definition().properties().get(key)))
        && keepsOrLists(
            digest -> digest.definition().schemaJson(),
            nextMetadata.schemas().stream().map(SchemaParser::toJson))
        && keepsOrLists(
            digest -> digest.definition().specJson(),
            nextMetadata.specs().stream().map(PartitionSpecParser::toJson))
        && keepsOrLists(
            digest -> digest.definition().sortOrderJson(),
            nextMetadata.sortOrders().stream().map(SortOrderParser::toJson));
  }

  private boolean keeps(Function<Digest, @Nullable Object> part) {
    return Objects.equals(part.apply(next), part.apply(reported))
        || (base != null && Objects.equals(part.apply(base), part.apply(reported)));
  }

  /** A schema, spec or order that has been succeeded by another is still listed. */
  private boolean keepsOrLists(Function<Digest, String> part, Stream<String> listed) {
    return keeps(part::apply)
        || ((base == null || !part.apply(base).equals(part.apply(next)))
            && listed.anyMatch(part.apply(reported)::equals));
  }

  private Stream<String> keys(Function<Digest, Set<String>> of) {
    return Stream.concat(of.apply(reported).stream(), of.apply(next).stream());
  }

  private boolean inBase(long snapshotId) {
    return base != null && base.snapshots().contains(snapshotId);
  }

  private static Stream<Long> ids(Digest digest) {
    return digest.snapshots().nodes().map(Ancestry.Node::id);
  }
}
