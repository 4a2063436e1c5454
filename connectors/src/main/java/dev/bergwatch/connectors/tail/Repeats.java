package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.VersionRef;
import org.jspecify.annotations.Nullable;

/**
 * Whether events beyond the cursor may have gone out before a crash. A new tail must assume so
 * until the cursor has been at the table's head.
 *
 * <p>Repeats normally have the same ids, and do no harm. But if a file has been lost in the
 * meantime, the same changes come again under other ids, and a mirror applies them twice.
 */
final class Repeats {
  private boolean possible = true;
  private @Nullable VersionRef caughtUpTo;

  boolean possible() {
    return possible;
  }

  /** A run begins. Only its cursor shows that the events of the last run were taken. */
  void resuming(TableHead head, Cursor from) {
    Digest reported = from.digest();
    if (reported != null
        && (isSame(reported.version(), caughtUpTo)
            || (from.transition() == null && isSame(reported.version(), head.version().ref())))) {
      possible = false;
    }
  }

  /**
   * The baseline was chosen. Nothing follows one that is the head, and any other than the head at
   * discovery waits for a checkpoint, unless it only stands in for a lost one.
   */
  void starting(TableHead head, Cursor first) {
    VersionRef discovered = requireNonNull(first.origin()).head();
    VersionTransition baseline = requireNonNull(first.transition());
    possible &=
        discovered != null
            && !isSame(head.version().ref(), discovered)
            && (isSame(baseline.target().version(), discovered) || baseline.lostVersions() > 0);
  }

  /** The cursor is known to be at the head. */
  void none() {
    possible = false;
  }

  void caughtUp(TableHead head) {
    caughtUpTo = head.version().ref();
  }

  private static boolean isSame(VersionRef version, @Nullable VersionRef other) {
    return other != null && version.identity() == other.identity();
  }
}
