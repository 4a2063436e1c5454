package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.stream.Stream;

/**
 * The step from the cursor's version to another, while its events go out. It holds the target's
 * digest, so a restore derives the same events even if the table has moved on.
 *
 * @param lostVersions how many versions before the target were listed but could not be read
 * @param newSnapshots the snapshots to announce, parents first
 * @param incomplete the snapshots whose files could not all be read
 * @param inventorySpoiled whether this version's inventory cannot be relied on
 */
public record VersionTransition(
    Kind kind,
    Digest target,
    int lostVersions,
    List<Long> newSnapshots,
    List<Long> incomplete,
    boolean inventorySpoiled,
    Position position) {

  /** How the target relates to what was reported before. The names are stored. */
  public enum Kind {
    /** The first version; what it holds is taken as known. */
    BASELINE,
    /** The first version; its snapshots are announced. */
    FULL_BASELINE,
    NEXT,
    AFTER_MISSING,
    AFTER_UNREADABLE,
    AFTER_OVER_LIMIT,
    /** No log leads to the target from the version before, so others may have come between. */
    UNLOGGED,
    REWRITTEN,
    /** No new version, only an inventory. */
    RESYNC,
    /** The target's file was lost midway. The target is as much of it as was reported. */
    CUT_SHORT;

    /** After one more lost version. A file that is there but unusable is the more worth telling. */
    Kind after(LostFileException lost) {
      if (lost.isMissing()) {
        return this == AFTER_UNREADABLE || this == AFTER_OVER_LIMIT ? this : AFTER_MISSING;
      }
      return lost.isOverLimit() ? AFTER_OVER_LIMIT : AFTER_UNREADABLE;
    }
  }

  static VersionTransition to(
      TableVersion version, Kind kind, int lostVersions, Cursor from, Masking masking) {
    Digest known = from.digest();
    List<Long> fresh =
        kind == Kind.BASELINE || kind == Kind.RESYNC
            ? List.of()
            : SnapshotOrder.parentsFirst(
                version.metadata().snapshots(), known == null ? Ancestry.EMPTY : known.snapshots());
    Digest target =
        kind == Kind.RESYNC
            ? requireNonNull(known)
            : Digest.of(version.ref(), version.metadata(), masking, from.tableId());
    return new VersionTransition(
        kind, target, lostVersions, fresh, List.of(), false, Position.START);
  }

  boolean coalesced() {
    return switch (kind) {
      case BASELINE, FULL_BASELINE, NEXT, RESYNC -> false;
      case AFTER_MISSING, AFTER_UNREADABLE, AFTER_OVER_LIMIT, UNLOGGED, REWRITTEN, CUT_SHORT ->
          true;
    };
  }

  /** Whether some of what lies between the cursor and the target could not be read. */
  boolean lostAny() {
    return coalesced() || lostVersions > 0 || !incomplete.isEmpty() || inventorySpoiled;
  }

  VersionTransition towards(Digest other) {
    return new VersionTransition(
        kind, other, lostVersions, newSnapshots, incomplete, inventorySpoiled, position);
  }

  VersionTransition cutShortAt(Digest reported) {
    return new VersionTransition(
        Kind.CUT_SHORT, reported, 0, List.of(), List.of(), false, position);
  }

  VersionTransition at(Position other) {
    return new VersionTransition(
        kind, target, lostVersions, newSnapshots, incomplete, inventorySpoiled, other);
  }

  VersionTransition withIncomplete(long snapshotId) {
    List<Long> more = Stream.concat(incomplete.stream(), Stream.of(snapshotId)).toList();
    return new VersionTransition(
        kind, target, lostVersions, newSnapshots, more, inventorySpoiled, position);
  }

  /** An inventory that has not begun yet will be whole. */
  VersionTransition spoilingInventory() {
    boolean begun = position.stage().compareTo(Position.Stage.INVENTORY_STARTED) >= 0;
    return new VersionTransition(
        kind, target, lostVersions, newSnapshots, incomplete, begun, position);
  }
}
