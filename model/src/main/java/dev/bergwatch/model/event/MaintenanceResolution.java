package dev.bergwatch.model.event;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request is closed.
 *
 * @param attempt the last one that was sent
 * @param snapshotId the head of the main branch that was examined; null if the table was not read
 * @param gain null if no rewrite closed it, or the history no longer shows what one did
 */
public record MaintenanceResolution(
    String requestId,
    int attempt,
    MaintenanceAction action,
    @Nullable String snapshotId,
    @Nullable Integer specId,
    @Nullable Map<String, @Nullable String> partition,
    Reason reason,
    @Nullable MaintenanceGain gain)
    implements EventData {

  /** Why the request is closed. */
  public enum Reason {
    /** The files were rewritten or removed, or no longer pass the thresholds. */
    CURED,
    /** The files were rewritten, and the result is no better: another run would be a loop. */
    NO_GAIN,
    /** The files now belong to a request with another {@code where}. */
    SUPERSEDED,
    OPTED_OUT,
    TABLE_DROPPED,
    UNWATCHED
  }
}
