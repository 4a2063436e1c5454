package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.lifecycle.Directive;
import dev.bergwatch.connectors.lifecycle.LifecycleChange;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.connectors.source.split.TableStatus;
import dev.bergwatch.connectors.source.split.TableSummary;
import dev.bergwatch.connectors.tail.Cursor;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint stores of one table. The cursor moves as events are emitted, not as they are
 * read. While it stands still, only its stored bytes are kept.
 */
final class TablePosition {
  private TableSplit stored;
  private TableStatus status;
  private @Nullable String token;

  /** Null while it is kept only in the stored split. */
  private @Nullable Cursor cursor;

  private boolean moved;

  TablePosition(TableSplit split) {
    this.stored = split;
    this.status = split.status();
    this.token = split.token();
  }

  Cursor cursor() {
    if (cursor == null) {
      cursor = stored.cursor();
    }
    return cursor;
  }

  TableSummary summary() {
    return moved ? TableSummary.of(cursor()) : stored.summary();
  }

  TableStatus status() {
    return status;
  }

  /** Null unless the cursor was at the head when the catalog gave it. */
  @Nullable String token() {
    return token;
  }

  long uncommittedSinceMs() {
    return stored.uncommittedSinceMs();
  }

  /** The token goes, or a pointer that went back to it would pass for no change. */
  void moveTo(Cursor next) {
    cursor = next;
    moved = true;
    token = null;
  }

  /** To a split of the same table. */
  void moveTo(TableSplit next) {
    stored = next;
    cursor = null;
    moved = false;
    token = next.token();
  }

  void setStatus(TableStatus next) {
    status = next;
  }

  /** A table that is already watched when a mirror is first asked for owes it an inventory. */
  void followMirror(boolean wanted) {
    if (wanted && Boolean.FALSE.equals(status.mirrored()) && summary().metadataFile() != null) {
      moveTo(cursor().owingInventory());
    }
    status = status.withMirror(wanted);
  }

  /** In one step, so that a checkpoint holds the command's number if it holds its effect. */
  void oweInventory(long command) {
    moveTo(cursor().owingInventory());
    status = status.inventoriedFor(command);
  }

  /**
   * The new name, if a rename finds a version in flight. That is not split between two Kafka keys:
   * it is finished first, by the new name's files.
   */
  @Nullable TableName renamedInFlight(@Nullable Directive directive, Set<String> catalogs) {
    return directive != null
            && directive.change() instanceof LifecycleChange.Renamed renamed
            && cursor().transition() != null
            && cursor().begun()
            && catalogs.contains(renamed.to().catalog())
        ? renamed.to()
        : null;
  }

  void setToken(@Nullable String next) {
    token = Objects.equals(next, token) ? token : next;
  }

  /** Lets go of the decoded cursor, if the stored bytes have it too. */
  void release() {
    cursor = moved ? cursor : null;
  }

  TableSplit snapshot(long uncommittedSinceMs) {
    if (moved
        || !stored.status().equals(status)
        || !Objects.equals(stored.token(), token)
        || stored.uncommittedSinceMs() != uncommittedSinceMs) {
      stored = new TableSplit(cursor(), status, token, uncommittedSinceMs);
      token = stored.token();
      moved = false;
    }
    return stored;
  }
}
