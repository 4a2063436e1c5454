package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.tail.VersionTransition.Kind;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.VersionRef;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The way from the version that was last reported to a head that descends from it. The head's log
 * settles this if it lists that version. Otherwise what the versions hold does, and the writers'
 * clocks only as a last resort.
 *
 * @param versions oldest first, ending with the head
 * @param first how the first of them follows the reported version
 * @param reported that version's metadata, if the log did not list it and it can still be read
 */
record Descent(List<VersionRef> versions, Kind first, @Nullable TableMetadata reported) {

  /** Empty if the head is an older version, or on a fork. */
  static Optional<Descent> of(
      TableHead head, Cursor cursor, Function<TableVersion, Digest> digests) {
    Digest reported = requireNonNull(cursor.digest());
    Set<Long> passed = new HashSet<>(cursor.recent());
    MetadataLog log =
        MetadataLog.backTo(
            head,
            entry -> isSame(head, entry, reported.version()) || passed.contains(entry.identity()));
    if (log.stoppedAt() != null && isSame(head, log.stoppedAt(), reported.version())) {
      return Optional.of(new Descent(log.versions(), Kind.NEXT, null));
    }
    if (passed.contains(head.version().ref().identity())) {
      return Optional.empty();
    }

    Optional<TableVersion> file = MetadataLog.tryReadSame(head, reported.version());
    // The cursor remembers few versions, and none from before the baseline.
    Set<String> older = new HashSet<>();
    file.ifPresent(version -> version.log().forEach(entry -> older.add(entry.fileName())));
    older.remove(reported.version().fileName());
    if (older.contains(head.version().ref().fileName())) {
      return Optional.empty();
    }
    if (log.stoppedAt() == null) {
      log = log.after(entry -> older.contains(entry.fileName()));
    }

    TableVersion next = log.oldestReadable(head);
    TableMetadata metadata = file.map(TableVersion::metadata).orElse(null);
    if (log.stoppedAt() == null) {
      Kind kind = log.rooted() ? Kind.UNLOGGED : Kind.AFTER_MISSING;
      Digest nextDigest = digests.apply(next);
      // With versions missing, their gap covers whatever happened to main.
      return isLater(log, next.metadata(), nextDigest, reported, metadata)
              && !(log.rooted() && forksMain(nextDigest, reported))
          ? Optional.of(new Descent(log.versions(), kind, metadata))
          : Optional.empty();
    }
    Digest base = MetadataLog.tryRead(head, log.stoppedAt()).map(digests).orElse(null);
    return new Fork(base, reported, digests.apply(next), next.metadata()).abandonsNothing()
        ? Optional.of(new Descent(log.versions(), Kind.UNLOGGED, metadata))
        : Optional.empty();
  }

  /**
   * Where names are reused and a writer logs another time than the file's, only the file can tell.
   */
  private static boolean isSame(TableHead head, VersionRef entry, VersionRef reported) {
    return entry.fileName().equals(reported.fileName())
        && (entry.identity() == reported.identity()
            || MetadataLog.tryRead(head, entry)
                .filter(file -> file.ref().identity() == reported.identity())
                .isPresent());
  }

  /**
   * Whether main's old head is gone, and the new one descends from one of its ancestors instead.
   */
  private static boolean forksMain(Digest next, Digest reported) {
    Long oldMain = reported.mainSnapshotId();
    Long main = next.mainSnapshotId();
    if (oldMain == null || main == null || next.snapshots().contains(oldMain)) {
      return false;
    }
    Set<Long> line = next.snapshots().lineOf(main);
    return !line.contains(oldMain)
        && reported.snapshots().lineOf(oldMain).stream().anyMatch(line::contains);
  }

  /** For a log that has no version in common with what was reported. */
  private static boolean isLater(
      MetadataLog log,
      TableMetadata next,
      Digest nextDigest,
      Digest reported,
      @Nullable TableMetadata reportedMetadata) {
    Long oldMain = reported.mainSnapshotId();
    Long main = nextDigest.mainSnapshotId();
    if (oldMain != null
        && main != null
        && !reported.snapshots().contains(main)
        && nextDigest.snapshots().lineOf(main).contains(oldMain)) {
      return true;
    }
    if (reportedMetadata != null
        && reportedMetadata.lastSequenceNumber() != next.lastSequenceNumber()) {
      return reportedMetadata.lastSequenceNumber() < next.lastSequenceNumber();
    }
    // Time is no proof, but a log that reaches back before the reported version should list it.
    return log.versions().get(0).lastUpdatedMs() >= reported.version().lastUpdatedMs();
  }
}
