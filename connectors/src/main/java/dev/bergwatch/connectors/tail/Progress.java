package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.tail.Position.Stage;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves the cursor as a version's events go out, and after a restore drops those that already did.
 */
final class Progress {
  private final EventSink sink;
  private final boolean guardsMirrors;
  private Cursor cursor;
  private int item;
  private Stage stage = Stage.DEFINITION;
  private long emitted;
  private long toSkip;

  /** The flag is set if mirrors are to be kept whole, and {@link Repeats} are possible. */
  Progress(Cursor cursor, EventSink sink, boolean guardsMirrors) {
    this.guardsMirrors = guardsMirrors;
    this.cursor = cursor;
    this.sink = sink;
  }

  /**
   * Deriving a stage again gave other events than the first time, so there is no telling the rest.
   */
  static final class Diverged extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Diverged() {
      super("the files or the settings changed while the job was stopped in the middle of them");
    }
  }

  Cursor cursor() {
    return cursor;
  }

  VersionTransition transition() {
    return requireNonNull(cursor.transition());
  }

  /** Takes effect with the next event. */
  void update(Cursor changed) {
    cursor = changed;
  }

  /** Something is lost that may not have been when these changes were first reported. */
  void mayDifferFromFirstTime() {
    if (guardsMirrors) {
      cursor = cursor.with(Cursor.InventoryDue.AT_HEAD);
    }
  }

  /** Begins or resumes a stage, unless all its events are out. */
  boolean enter(int nextItem, Stage nextStage) {
    Position position = transition().position();
    if (position.isPast(nextItem, nextStage)) {
      return false;
    }
    item = nextItem;
    stage = nextStage;
    emitted = position.item() == item && position.stage() == stage ? position.emitted() : 0;
    toSkip = emitted;
    return true;
  }

  /** The whole of a stage that derives from the two digests alone. */
  void emitAll(List<Event> events) {
    for (int i = (int) toSkip; i < events.size(); i++) {
      send(events.get(i), i == events.size() - 1);
    }
  }

  /**
   * Runs a stage whose events are read from storage.
   *
   * @throws Diverged if it does not begin with the events that are already out
   */
  void stream(Consumer<Consumer<Event>> producer) {
    sink.flush();
    producer.accept(this::next);
    if (toSkip > 0) {
      throw new Diverged();
    }
  }

  /** The last event of the stage, whatever came before it. */
  void finish(Event event) {
    send(event, true);
  }

  /** Ends the transition. */
  void arrive(@Nullable Event event, Digest reached) {
    cursor = cursor.reaching(reached);
    sink.accept(event, cursor);
    sink.flush();
  }

  private void next(Event event) {
    if (toSkip == 0) {
      send(event, false);
    } else if (--toSkip == 0 && !event.id().equals(transition().position().lastId())) {
      throw new Diverged();
    }
  }

  private void send(Event event, boolean last) {
    Position before = transition().position();
    boolean opens = stage == Stage.SNAPSHOT_ADDED || stage == Stage.INVENTORY_STARTED;
    boolean added = event.type() == EventType.FILE_ADDED || event.type() == EventType.FILE_EXISTING;
    boolean removed = event.type() == EventType.FILE_REMOVED;
    Position after =
        new Position(
            item,
            stage,
            ++emitted,
            event.id(),
            last,
            opens ? 0 : before.filesAdded() + (added ? 1 : 0),
            opens ? 0 : before.filesRemoved() + (removed ? 1 : 0));
    cursor = cursor.with(transition().at(after));
    sink.accept(event, cursor);
  }
}
