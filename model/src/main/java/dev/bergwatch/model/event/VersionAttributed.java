package dev.bergwatch.model.event;

/** Who committed the event's version, and what shows it. */
public record VersionAttributed(String actor, Evidence evidence) implements EventData {
  /** What ties the actor to the version. */
  public enum Evidence {
    /** A writer's own message named the metadata file. */
    HOOK,
    /** The storage named who wrote the metadata file. */
    STORAGE,
    /** CloudTrail named who pointed the Glue table at the metadata file. */
    CLOUDTRAIL,
    /** Nessie's server named who made the commit. */
    NESSIE_COMMITTER,
    /** The client named itself in the Nessie commit, which nobody checked. */
    NESSIE_AUTHOR,
    /** The catalog named who sent the snapshot that first appears in the version. */
    SNAPSHOT,
    /** The catalog named who asked for just the property changes that this version alone has. */
    CONTENT
  }
}
