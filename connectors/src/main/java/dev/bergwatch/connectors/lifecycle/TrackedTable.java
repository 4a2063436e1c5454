package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.TableName;
import org.jspecify.annotations.Nullable;

/**
 * One table that a reader follows, or is about to.
 *
 * @param uuid null while it is unknown, and for a v1 table without one
 * @param formerName the name before the last rename
 * @param directives how many have been issued
 * @param outstanding the last of them, until its event is safely out
 */
record TrackedTable(
    String id,
    int generation,
    TableName name,
    @Nullable String uuid,
    @Nullable TableName formerName,
    long renamedAtMs,
    int directives,
    @Nullable LifecycleChange outstanding) {

  TrackedTable directed(LifecycleChange change, long nowMs) {
    return change instanceof LifecycleChange.Renamed renamed
        ? new TrackedTable(id, generation, renamed.to(), uuid, name, nowMs, directives + 1, change)
        : new TrackedTable(
            id, generation, name, uuid, formerName, renamedAtMs, directives + 1, change);
  }

  TrackedTable releasedIfOutside(WatchScope scope) {
    return outstanding == null && !scope.matches().test(name)
        ? directed(new LifecycleChange.Released(), 0)
        : this;
  }

  TrackedTable acknowledged() {
    return new TrackedTable(id, generation, name, uuid, formerName, renamedAtMs, directives, null);
  }

  TrackedTable identified(String learned) {
    return new TrackedTable(
        id, generation, name, learned, formerName, renamedAtMs, directives, outstanding);
  }

  /** The old name, while the rename is still to go out under it. */
  @Nullable TableName vacating() {
    return outstanding instanceof LifecycleChange.Renamed ? formerName : null;
  }

  boolean is(@Nullable LoadResult load) {
    return uuid != null
        && load instanceof LoadResult.Seen seen
        && uuid.equalsIgnoreCase(seen.uuid());
  }

  boolean isNot(@Nullable LoadResult load) {
    return uuid != null && load instanceof LoadResult.Seen seen && seen.uuid() != null && !is(seen);
  }
}
