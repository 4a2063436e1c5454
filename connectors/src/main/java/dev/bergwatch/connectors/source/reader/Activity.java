package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.VersionRef;
import java.time.Duration;

/** Whether a table changes often enough to go first when the polling budget is short. */
final class Activity {
  private static final long RECURRING_MS = Duration.ofMinutes(5).toMillis();

  /** Short, or a nightly job that touches a hundred tables would starve all the others. */
  private static final long ONCE_MS = Duration.ofSeconds(15).toMillis();

  private long changedAtMs = -RECURRING_MS;
  private long activeUntilMs;

  boolean isActive(long nowMs) {
    return nowMs < activeUntilMs;
  }

  /**
   * A poll took the table from one cursor to the other, which is at its head. Returns whether the
   * table had changed.
   */
  boolean polled(Cursor before, Cursor after, long nowMs) {
    VersionRef head = requireNonNull(after.digest()).version();
    Digest known = before.digest();
    if (known == null) {
      activeUntilMs = Math.min(head.lastUpdatedMs(), nowMs) + ONCE_MS;
    } else if (!known.version().equals(head)) {
      int passed = after.recent().indexOf(known.version().identity());
      changed(after.recent().size() - passed, nowMs);
      return true;
    }
    return false;
  }

  void changed(int versions, long nowMs) {
    boolean recurring = versions > 1 || nowMs - changedAtMs < RECURRING_MS;
    changedAtMs = nowMs;
    activeUntilMs = nowMs + (recurring ? RECURRING_MS : ONCE_MS);
  }
}
