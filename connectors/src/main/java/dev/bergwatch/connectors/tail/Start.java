package dev.bergwatch.connectors.tail;

import java.io.Serializable;
import java.time.Instant;

/**
 * Where reporting begins for a table that is seen for the first time.
 *
 * @param timeMs for {@link Mode#TIMESTAMP}: the baseline is the version that was current then
 */
public record Start(Mode mode, long timeMs) implements Serializable {
  public static final Start LATEST = new Start(Mode.LATEST, 0);
  public static final Start EARLIEST = new Start(Mode.EARLIEST, 0);
  public static final Start INVENTORY = new Start(Mode.INVENTORY, 0);

  public static Start at(Instant time) {
    return new Start(Mode.TIMESTAMP, time.toEpochMilli());
  }

  /** Whether versions from before the table was watched are reported. */
  boolean readsHistory() {
    return mode == Mode.EARLIEST || mode == Mode.TIMESTAMP;
  }

  /** The kinds of start. */
  public enum Mode {
    /** At the head. */
    LATEST,
    /** At the oldest version that can be reached, whose snapshots are announced as new. */
    EARLIEST,
    /** At the head, with all its live files. */
    INVENTORY,
    TIMESTAMP
  }
}
