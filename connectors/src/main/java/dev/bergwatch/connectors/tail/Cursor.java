package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.TableCurrent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far one table has been reported. Immutable; it changes with every event.
 *
 * @param tableId fixed for the table's life, whatever it is renamed to
 * @param origin how to begin; null once the baseline and the table's history are out
 * @param digest the last version that was reported in full; null before the baseline
 * @param recent the identities of up to 32 versions before that one, to recognise a step back
 * @param epoch counts rewinds, so that a pointer that moves A, B, A, B gives new ids each time
 * @param transition the version that is being reported, if any
 */
public record Cursor(
    String tableId,
    TableName name,
    @Nullable String uuid,
    @Nullable Origin origin,
    @Nullable Digest digest,
    List<Long> recent,
    int epoch,
    InventoryDue inventory,
    @Nullable VersionTransition transition) {

  private static final int MAX_RECENT = 32;

  /** Whether mirrors need to be sent all live files. */
  public enum InventoryDue {
    NO,
    NOW,
    /** The last attempt failed, and would again on the same version. */
    WITH_NEXT_VERSION,
    /**
     * Changes may have gone out twice under different ids. Only an inventory that follows every
     * repeat can mend that, so this outranks the others.
     */
    AT_HEAD
  }

  /** Before the first event of a table. */
  public static Cursor before(
      String tableId, TableName name, @Nullable String uuid, Origin origin) {
    return new Cursor(tableId, name, uuid, origin, null, List.of(), 0, InventoryDue.NO, null);
  }

  /** Whether any event of the table has been emitted. */
  public boolean begun() {
    return digest != null || (transition != null && !transition.position().equals(Position.START));
  }

  /** Whether there is something to report even if the table's head has not moved. */
  public boolean owesEvents() {
    return origin != null
        || digest == null
        || transition != null
        || inventory == InventoryDue.NOW
        || inventory == InventoryDue.AT_HEAD;
  }

  /** A v1 table may have no UUID, and gaining one does not make it another table. */
  public boolean follows(TableHead head) {
    return uuid == null || head.uuid() == null || uuid.equalsIgnoreCase(head.uuid());
  }

  /** The newest version that events have spoken of. */
  public @Nullable Digest latest() {
    return transition == null ? digest : transition.target();
  }

  /** Whether the version with this file name is the last that was reported, or a recent one. */
  public boolean hasReported(String fileName) {
    return digest != null
        && (digest.version().fileName().equals(fileName)
            || recent.contains(new VersionRef(fileName, 0).identity()));
  }

  /** For events that no version records. */
  public EventScope scope(long timeMs, String occasion) {
    Digest latest = latest();
    return new EventScope(
        tableId,
        name.catalog(),
        name.subject(),
        uuid,
        latest == null ? null : latest.version().location(),
        timeMs,
        occasion);
  }

  /** The signal that the table has no unreported version. */
  public Event current(long timeMs, String occasion) {
    return scope(timeMs, occasion)
        .event(
            EventType.TABLE_CURRENT,
            new TableCurrent(requireNonNull(digest).definition().formatVersion()));
  }

  /** A mirror begins now. Its inventory follows whatever a crash makes the job send again. */
  public Cursor owingInventory() {
    return with(InventoryDue.AT_HEAD);
  }

  /** If nothing has been said of the table yet, its baseline will name the predecessor. */
  public Cursor renamed(TableName to, @Nullable Predecessor predecessor) {
    Origin from = origin == null || begun() ? origin : origin.after(predecessor);
    return new Cursor(tableId, to, uuid, from, digest, recent, epoch, inventory, transition);
  }

  /** After events may have been lost on their way out: whatever mirrors hold must be replaced. */
  public Cursor distrusted() {
    return transition == null
        ? with(InventoryDue.NOW).inNewEpoch()
        : with(InventoryDue.NOW).with(transition.spoilingInventory());
  }

  Cursor with(@Nullable VersionTransition other) {
    return new Cursor(tableId, name, uuid, origin, digest, recent, epoch, inventory, other);
  }

  Cursor with(InventoryDue due) {
    return inventory == InventoryDue.AT_HEAD
        ? this
        : new Cursor(tableId, name, uuid, origin, digest, recent, epoch, due, transition);
  }

  Cursor pastHistory() {
    return new Cursor(tableId, name, uuid, null, digest, recent, epoch, inventory, transition);
  }

  /** About to send an inventory between two versions, under ids that were never used. */
  Cursor resyncing(VersionTransition resync) {
    return new Cursor(
        tableId, name, uuid, origin, digest, recent, epoch + 1, InventoryDue.NOW, resync);
  }

  Cursor inNewEpoch() {
    return new Cursor(
        tableId, name, uuid, origin, digest, recent, epoch + 1, inventory, transition);
  }

  /** At the end of a transition. */
  Cursor reaching(Digest reached) {
    List<Long> passed = new ArrayList<>();

    // After a rewind the abandoned versions are not behind us: the pointer may yet return to them.
    if (digest != null && requireNonNull(transition).kind() != VersionTransition.Kind.REWRITTEN) {
      passed.addAll(recent);
      passed.add(digest.version().identity());
      passed.remove(Long.valueOf(reached.version().identity()));
    }
    List<Long> kept =
        List.copyOf(passed.subList(Math.max(0, passed.size() - MAX_RECENT), passed.size()));
    return new Cursor(
        tableId,
        name,
        reached.uuid() == null ? uuid : reached.uuid(),
        origin != null && origin.hasHistory() ? origin : null,
        reached,
        kept,
        epoch,
        inventory,
        null);
  }
}
