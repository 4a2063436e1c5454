package dev.bergwatch.model.event;

import dev.bergwatch.model.Internal;
import java.io.Serializable;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What a message says of who made a version. It counts only once the table's log has that version.
 *
 * @param version what the evidence knows the version by: the snapshot's id for {@code SNAPSHOT}, a
 *     {@link #contentOf content} for {@code CONTENT}, and otherwise the metadata file's name
 */
@Internal
public record AuthorClaim(String actor, VersionAttributed.Evidence evidence, String version)
    implements EventData, Serializable {
  /** Stands for some property changes: each key's new value, after masking, or null if removed. */
  public static String contentOf(SortedMap<String, @Nullable String> changes) {
    return Fingerprint.of(
            changes.entrySet().stream()
                .map(change -> Fingerprint.of(change.getKey(), change.getValue()))
                .toArray())
        .toString();
  }
}
