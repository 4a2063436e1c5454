package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Tail;
import java.time.Duration;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** A reader's knowledge of one table. Only the task's thread touches it. */
final class TableSplitState {
  private static final long NEVER = Long.MAX_VALUE;

  // What a checkpoint stores. The cursor moves as events are emitted, not as they are read.
  Cursor cursor;
  TableStatus standing;

  /** Nothing more happens until a checkpoint holds this mark. */
  long decisionMark;

  /** When its last event went out. */
  long emitMark = CheckpointTracker.RESTORED;

  /** When the last directive was carried out. */
  long directiveMark = CheckpointTracker.RESTORED;

  /** When it first reached its head, or was reported as failing. */
  long caughtUpMark = NEVER;

  /** Whether a restore found that events may have been lost with a transaction. */
  boolean deliveryUncertain;

  /** Whether the last poll found no table under its name, or another one. */
  boolean displaced;

  /** Whether it is known to have more to report than one short turn. */
  boolean behind;

  @Nullable FetchTask turn;
  @Nullable String token;
  final Backoff backoff = new Backoff();
  final Activity activity = new Activity();
  long firstFailureMs;
  long dueMs;
  long polledAtMs;
  long tickedAtMs;

  // These follow from the name.
  Tail tail;
  Duration interval;
  boolean exempt;

  private TableSplit stored;

  TableSplitState(TableSplit split, WatchSettings watch, InstantSource clock) {
    this.stored = split;
    this.cursor = split.cursor();
    this.standing = split.standing();
    this.polledAtMs = clock.millis();
    configure(watch, clock);
  }

  void configure(WatchSettings watch, InstantSource clock) {
    String key = cursor.name().key();
    tail = new Tail(watch.settingsOf(key), clock);
    interval = watch.pollIntervalOf(key);
    exempt = watch.exemptFromBudget(key);
  }

  String id() {
    return cursor.tableId();
  }

  boolean failing() {
    return standing.failure() != null && !standing.closed();
  }

  /** Whether every directive it has taken up is carried out, and a checkpoint holds that. */
  boolean directivesStored(CheckpointTracker checkpoints) {
    return !standing.holdsDirective() && checkpoints.hold(directiveMark);
  }

  void reachedHead(long mark) {
    caughtUpMark = Math.min(caughtUpMark, mark);
  }

  void lostHead() {
    caughtUpMark = NEVER;
  }

  @SuppressWarnings(
      "ReferenceEquality") // Both are immutable, and comparing digests would cost more.
  TableSplit split(CheckpointTracker checkpoints) {
    long uncommittedSinceMs =
        deliveryUncertain
            ? stored.uncommittedSinceMs()
            : checkpoints.hold(emitMark) ? 0 : checkpoints.uncommittedSinceMs();
    if (stored.cursor() != cursor
        || stored.standing() != standing
        || stored.uncommittedSinceMs() != uncommittedSinceMs) {
      stored = new TableSplit(cursor, standing, uncommittedSinceMs);
    }
    return stored;
  }
}
