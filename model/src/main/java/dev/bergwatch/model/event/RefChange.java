package dev.bergwatch.model.event;

import org.jspecify.annotations.Nullable;

/** A branch or tag was made, moved, removed or given other retention. */
public record RefChange(
    String name,
    String refType,
    @Nullable String oldSnapshotId,
    @Nullable String newSnapshotId,
    Kind change)
    implements EventData {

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
