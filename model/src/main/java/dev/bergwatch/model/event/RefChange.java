package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.bergwatch.model.Internal;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * A branch or tag was made, moved, removed or given other retention.
 *
 * @param oldRetention null if the ref had none of its own
 * @param newRetention likewise
 */
public record RefChange(
    String name,
    String refType,
    @Nullable String oldSnapshotId,
    @Nullable String newSnapshotId,
    Kind change,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Retention oldRetention,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Retention newRetention)
    implements EventData {

  /** Whether {@code main} has lost snapshots that it had. */
  @Internal
  public boolean rewritesMain() {
    return name.equals(SnapshotRef.MAIN_BRANCH)
        && (change == Kind.ROLLED_BACK || change == Kind.MOVED || change == Kind.REMOVED);
  }

  /** What a ref sets in place of the table's {@code history.expire.*} properties. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Retention(
      @Nullable Long minSnapshotsToKeep,
      @Nullable Long maxSnapshotAgeMs,
      @Nullable Long maxRefAgeMs) {
    public static final Retention NONE = new Retention(null, null, null);
  }

  /** How the ref's new snapshot relates to its old one. */
  public enum Kind {
    CREATED,
    REMOVED,
    ADVANCED,
    ROLLED_BACK,
    MOVED,
    UPDATED
  }
}
