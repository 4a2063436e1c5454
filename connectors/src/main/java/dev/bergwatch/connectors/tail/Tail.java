package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.delta.SnapshotFiles;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.model.digest.VersionRef;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes one table from a cursor to its head. It keeps nothing that a restart would miss, and is
 * used by one thread at a time.
 *
 * <p>A file that is gone or corrupt becomes a gap. Every other failure is thrown, and the run can
 * be repeated from the last cursor that the sink was given.
 */
public final class Tail {
  private final TailSettings settings;
  private final InstantSource clock;
  private @Nullable Instant doubtedSince;

  public Tail(TailSettings settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
  }

  /** Why a run ended. */
  public enum Outcome {
    /** Everything up to the head is reported. */
    CAUGHT_UP,
    /**
     * A choice was made that the log cannot reproduce: where to start, or to follow a rewind. Once
     * the cursor is stored safely, run again.
     */
    DECIDED,
    /**
     * The head does not descend from the cursor, and may be a stale read. Ask the catalog again.
     */
    DOUBTED
  }

  /** Reports all that happened between the cursor and the head, which must be of the same table. */
  public Outcome advance(TableHead head, Cursor from, EventSink sink) {
    SnapshotFiles files = new SnapshotFiles(head.storage(), settings.masking());
    Cursor cursor = from;
    if (cursor.latest() == null) {
      cursor = FirstVersion.choose(head, cursor, settings);
      if (!requireNonNull(cursor.latest())
          .version()
          .equals(requireNonNull(cursor.origin()).head())) {
        return decided(cursor, sink);
      }
    }
    cursor = finish(head, files, cursor, sink);
    VersionRef reported = requireNonNull(cursor.digest()).version();
    if (head.version().ref().identity() != reported.identity()) {
      MetadataLog log = backTo(head, cursor, reported);
      if (!descends(head, log, cursor, reported)) {
        return doubt(head, cursor, sink);
      }
      cursor = walk(head, log, files, cursor, sink);
    }
    doubtedSince = null;
    if (cursor.inventory() == Cursor.InventoryDue.NOW) {
      cursor = cursor.inNewEpoch();
      report(
          cursor.with(transition(head.version(), VersionTransition.Kind.RESYNC, 0, cursor)),
          head.version(),
          files,
          sink);
    }
    return Outcome.CAUGHT_UP;
  }

  /**
   * Ends the version that is being reported, if there is one, and goes no further.
   *
   * @param head null if the table is gone; what is open is then closed with a gap
   */
  public Cursor finish(@Nullable TableHead head, Cursor cursor, EventSink sink) {
    if (head != null) {
      return finish(head, new SnapshotFiles(head.storage(), settings.masking()), cursor, sink);
    }
    return cursor.transition() == null
        ? cursor
        : new VersionReporter(cursor, settings, null, sink).run();
  }

  private Cursor finish(TableHead head, SnapshotFiles files, Cursor cursor, EventSink sink) {
    VersionTransition transition = cursor.transition();
    if (transition == null) {
      return cursor;
    }
    VersionRef target = transition.target().version();
    return MetadataLog.tryRead(head, target)
        .filter(version -> version.ref().identity() == target.identity())
        .map(version -> report(cursor, version, files, sink))
        .orElseGet(() -> finish(null, cursor, sink));
  }

  private Cursor walk(
      TableHead head, MetadataLog log, SnapshotFiles files, Cursor from, EventSink sink) {
    VersionReader versions =
        new VersionReader(
            head,
            log.versions(),
            settings.files() == FileDetail.NONE ? snapshot -> {} : files::prefetch);
    Cursor cursor = from;
    VersionTransition.Kind kind =
        log.stoppedAt() != null
            ? VersionTransition.Kind.NEXT
            : log.rooted() ? VersionTransition.Kind.UNLOGGED : VersionTransition.Kind.AFTER_MISSING;
    int lost = 0;
    while (versions.hasNext()) {
      TableVersion version;
      try {
        version = versions.next();
      } catch (LostFileException e) {
        lost++;
        kind =
            e.isMissing() && kind != VersionTransition.Kind.AFTER_UNREADABLE
                ? VersionTransition.Kind.AFTER_MISSING
                : VersionTransition.Kind.AFTER_UNREADABLE;
        continue;
      }
      cursor = report(cursor.with(transition(version, kind, lost, cursor)), version, files, sink);
      kind = VersionTransition.Kind.NEXT;
      lost = 0;
    }
    return cursor;
  }

  /** Stops at the cursor, or at a version before it, which shows a fork. */
  private static MetadataLog backTo(TableHead head, Cursor cursor, VersionRef reported) {
    Set<Long> passed = new HashSet<>(cursor.recent());
    return MetadataLog.backTo(
        head, entry -> isSame(head, entry, reported) || passed.contains(entry.identity()));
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

  private static boolean descends(
      TableHead head, MetadataLog log, Cursor cursor, VersionRef reported) {
    if (log.stoppedAt() != null) {
      return isSame(head, log.stoppedAt(), reported);
    }
    // The link is lost. Time is no proof, but a log that reaches back before the cursor should hold
    // it.
    return !cursor.recent().contains(head.version().ref().identity())
        && log.versions().get(0).lastUpdatedMs() >= reported.lastUpdatedMs();
  }

  private Outcome doubt(TableHead head, Cursor cursor, EventSink sink) {
    Instant now = clock.instant();
    doubtedSince = doubtedSince == null ? now : doubtedSince;
    if (now.isBefore(doubtedSince.plus(settings.rewindAfter()))) {
      return Outcome.DOUBTED;
    }
    doubtedSince = null;
    return decided(
        cursor
            .inNewEpoch()
            .with(transition(head.version(), VersionTransition.Kind.REWRITTEN, 0, cursor)),
        sink);
  }

  private static Outcome decided(Cursor cursor, EventSink sink) {
    sink.accept(null, cursor);
    sink.flush();
    return Outcome.DECIDED;
  }

  private VersionTransition transition(
      TableVersion version, VersionTransition.Kind kind, int lost, Cursor from) {
    return VersionTransition.to(version, kind, lost, from, settings.masking());
  }

  private Cursor report(Cursor cursor, TableVersion version, SnapshotFiles files, EventSink sink) {
    return new VersionReporter(cursor, settings, new VersionFiles(version.metadata(), files), sink)
        .run();
  }
}
