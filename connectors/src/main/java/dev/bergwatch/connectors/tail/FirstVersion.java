package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.storage.LostFileException;
import java.util.Optional;
import org.apache.iceberg.Snapshot;

/** Chooses a table's baseline. */
final class FirstVersion {
  private FirstVersion() {}

  /** The cursor, about to report its baseline. */
  static Cursor choose(TableHead head, Cursor cursor, TailSettings settings) {
    Origin origin = requireNonNull(cursor.origin());
    Start start = settings.start();
    if (origin.created()) {
      Cursor first = oldestOf(head, MetadataLog.of(head), true, cursor, settings);
      // Read from its very beginning, a table's file events are its inventory.
      boolean late = requireNonNull(first.transition()).lostVersions() > 0;
      return late && start.mode() == Start.Mode.INVENTORY
          ? first.with(Cursor.InventoryDue.NOW)
          : first;
    }
    return switch (start.mode()) {
      case LATEST -> headAtDiscovery(head, origin, cursor, settings);
      case INVENTORY ->
          headAtDiscovery(head, origin, cursor, settings).with(Cursor.InventoryDue.NOW);
      case EARLIEST -> oldestOf(head, MetadataLog.of(head), false, cursor, settings);
      case TIMESTAMP -> asOf(head, start.timeMs(), cursor, settings);
    };
  }

  private static Cursor headAtDiscovery(
      TableHead head, Origin origin, Cursor cursor, TailSettings settings) {
    Optional<TableVersion> then =
        origin.head() == null
            ? Optional.of(head.version())
            : MetadataLog.tryRead(head, origin.head());
    return begin(
        cursor,
        then.orElse(head.version()),
        VersionTransition.Kind.BASELINE,
        then.isPresent() ? 0 : 1,
        settings);
  }

  private static Cursor asOf(TableHead head, long timeMs, Cursor cursor, TailSettings settings) {
    if (head.version().ref().lastUpdatedMs() <= timeMs && !commitsAfter(head.version(), timeMs)) {
      return begin(cursor, head.version(), VersionTransition.Kind.BASELINE, 0, settings);
    }
    MetadataLog log =
        MetadataLog.backTo(
            head,
            entry ->
                entry.lastUpdatedMs() <= timeMs
                    && MetadataLog.tryRead(head, entry)
                        .filter(version -> commitsAfter(version, timeMs))
                        .isEmpty());
    return Optional.ofNullable(log.stoppedAt())
        .flatMap(then -> MetadataLog.tryRead(head, then))
        .map(then -> begin(cursor, then, VersionTransition.Kind.BASELINE, 0, settings))
        .orElseGet(() -> oldestOf(head, log, true, cursor, settings));
  }

  /** Some writers leave a version's own time as it was. */
  private static boolean commitsAfter(TableVersion version, long timeMs) {
    Snapshot current = version.metadata().currentSnapshot();
    return current != null && current.timestampMillis() > timeMs;
  }

  /** Where the whole log was promised, a later start is a gap. */
  private static Cursor oldestOf(
      TableHead head, MetadataLog log, boolean promised, Cursor cursor, TailSettings settings) {
    VersionReader versions = new VersionReader(head, log.versions(), snapshot -> {});
    int lost = 0;
    while (true) {
      try {
        TableVersion oldest = versions.next();
        int atLeast = log.rooted() && !oldest.followsUnseenCommits() ? 0 : 1;
        return begin(
            cursor,
            oldest,
            VersionTransition.Kind.FULL_BASELINE,
            promised ? Math.max(lost, atLeast) : 0,
            settings);
      } catch (LostFileException e) {
        // The last one is the head, which is in hand.
        lost++;
      }
    }
  }

  private static Cursor begin(
      Cursor cursor,
      TableVersion version,
      VersionTransition.Kind kind,
      int lost,
      TailSettings settings) {
    return cursor.with(VersionTransition.to(version, kind, lost, cursor, settings.masking()));
  }
}
