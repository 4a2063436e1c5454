package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.delta.SnapshotFiles;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.tail.Cursor.InventoryDue;
import dev.bergwatch.connectors.tail.VersionTransition.Kind;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Masking;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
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
  private final Repeats repeats = new Repeats();
  private @Nullable Instant doubtedSince;
  private boolean historyTold;

  public Tail(TailSettings settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
  }

  public Masking masking() {
    return settings.masking();
  }

  /** Why a run ended. */
  public enum Outcome {
    /** Everything up to the head is reported. */
    CAUGHT_UP,
    /**
     * A choice was made that the log cannot reproduce: where to start, to follow a rewind, or to
     * mend mirrors after a crash. Once the cursor is stored safely, run again.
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
    repeats.resuming(head, from);
    if (cursor.latest() == null) {
      cursor = FirstVersion.choose(head, cursor, settings);
      repeats.starting(head, cursor);
      if (!requireNonNull(cursor.latest())
          .version()
          .equals(requireNonNull(cursor.origin()).head())) {
        return decided(cursor, sink);
      }
    }
    cursor = finish(head, files, cursor, sink);
    if (!historyTold && Glob.anyMatches(settings.historyOf(), cursor.name().key())) {
      sink.accept(
          RetainedCommits.upTo(cursor, head.version().metadata(), settings.masking()), cursor);
      historyTold = true;
    }
    if (head.version().ref().identity() != requireNonNull(cursor.digest()).version().identity()) {
      Optional<Descent> descent = Descent.of(head, cursor, version -> digest(version, from));
      if (descent.isEmpty()) {
        return doubt(head, files, cursor, sink);
      }
      cursor = walk(head, descent.get(), files, cursor, sink);
    }
    doubtedSince = null;
    repeats.caughtUp(head);
    return resync(head, files, endHistory(cursor, sink), sink);
  }

  /**
   * Takes the place of a run, where the catalog shows without a load that the cursor is at the
   * head.
   */
  public void stillAtHead() {
    repeats.none();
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
        : new VersionReporter(cursor, settings, null, repeats, sink).run();
  }

  private Cursor finish(TableHead head, SnapshotFiles files, Cursor cursor, EventSink sink) {
    VersionTransition transition = cursor.transition();
    if (transition == null) {
      return cursor;
    }
    return MetadataLog.tryReadSame(head, transition.target().version())
        .map(version -> report(cursor, version, files, sink))
        .orElseGet(() -> finish(null, cursor, sink));
  }

  private Cursor walk(
      TableHead head, Descent descent, SnapshotFiles files, Cursor from, EventSink sink) {
    VersionReader versions =
        new VersionReader(
            head,
            descent.versions(),
            settings.files() == FileDetail.NONE ? snapshot -> {} : files::prefetch);
    int history =
        from.origin() == null
            ? 0
            : from.origin()
                .historyAmong(descent.versions(), requireNonNull(from.digest()).version());
    Cursor cursor = from;
    Kind kind = descent.first();
    int lost = 0;
    for (int place = 0; versions.hasNext(); place++) {
      cursor = place < history ? cursor : endHistory(cursor, sink);
      TableVersion version;
      try {
        version = versions.next();
      } catch (LostFileException e) {
        lost++;
        kind = kind.after(e);
        continue;
      }
      if (settings.keepsMirrors() && repeats.possible() && MetadataLog.listsItself(version)) {
        // ClickHouse's log does, and lacks versions that may have been reported before a crash.
        cursor = cursor.with(InventoryDue.AT_HEAD);
      }
      TableMetadata reported = place == 0 ? descent.reported() : null;
      cursor =
          report(
              cursor.with(transition(version, kind, lost, cursor, reported, files)),
              version,
              files,
              sink);
      kind = Kind.NEXT;
      lost = 0;
    }
    return cursor;
  }

  /** Tells the feeds, once, that whatever follows was committed while the table was watched. */
  private Cursor endHistory(Cursor cursor, EventSink sink) {
    Origin origin = cursor.origin();
    if (origin == null) {
      return cursor;
    }
    Cursor after = cursor.pastHistory();
    sink.accept(
        settings.start().readsHistory() ? cursor.current(origin.watchedSinceMs(), "history") : null,
        after);
    sink.flush();
    return after;
  }

  /** Sends the inventory that is still due at the head, if any. */
  private Outcome resync(TableHead head, SnapshotFiles files, Cursor cursor, EventSink sink) {
    if (cursor.inventory() != InventoryDue.NOW && cursor.inventory() != InventoryDue.AT_HEAD) {
      return Outcome.CAUGHT_UP;
    }
    VersionTransition resync =
        VersionTransition.to(head.version(), Kind.RESYNC, 0, cursor, settings.masking());
    if (cursor.inventory() == InventoryDue.AT_HEAD) {
      // What mirrors hold of unpublished snapshots is in doubt too. And a second crash must not go
      // back before this inventory, or they would skip it as a repeat.
      Digest reported = resync.target();
      Digest doubted = reported.withSnapshots(reported.snapshots().without(Ancestry.REPORTED));
      return decided(cursor.resyncing(resync.towards(doubted)), sink);
    }
    report(cursor.resyncing(resync), head.version(), files, sink);
    return Outcome.CAUGHT_UP;
  }

  private Outcome doubt(TableHead head, SnapshotFiles files, Cursor cursor, EventSink sink) {
    Instant now = clock.instant();
    doubtedSince = doubtedSince == null ? now : doubtedSince;
    if (now.isBefore(doubtedSince.plus(settings.rewindAfter()))) {
      return Outcome.DOUBTED;
    }
    doubtedSince = null;
    return decided(
        cursor
            .inNewEpoch()
            .with(transition(head.version(), Kind.REWRITTEN, 0, cursor, null, files)),
        sink);
  }

  private static Outcome decided(Cursor cursor, EventSink sink) {
    sink.accept(null, cursor);
    sink.flush();
    return Outcome.DECIDED;
  }

  private VersionTransition transition(
      TableVersion version,
      Kind kind,
      int lost,
      Cursor from,
      @Nullable TableMetadata reported,
      SnapshotFiles files) {
    return new UnnamedParent(
            requireNonNull(from.digest()),
            reported,
            settings.files() == FileDetail.NONE ? null : files)
        .addTo(VersionTransition.to(version, kind, lost, from, settings.masking()), version);
  }

  private Digest digest(TableVersion version, Cursor of) {
    return Digest.of(version.ref(), version.metadata(), settings.masking(), of.tableId());
  }

  private Cursor report(Cursor cursor, TableVersion version, SnapshotFiles files, EventSink sink) {
    return new VersionReporter(
            cursor, settings, new VersionFiles(version.metadata(), files), repeats, sink)
        .run();
  }
}
