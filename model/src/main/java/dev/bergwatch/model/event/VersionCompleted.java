package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * Closes a metadata version.
 *
 * @param coalesced true when versions in between were lost, so a change that was undone is unseen
 * @param records null unless the version moved {@code main}, and its records were counted
 */
public record VersionCompleted(
    @Nullable String previousMetadataFile,
    @Nullable String currentSnapshotId,
    boolean coalesced,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Records records)
    implements EventData {
  /**
   * The records on {@code main} before and after the version, less those that position deletes and
   * deletion vectors remove.
   *
   * @param oldEqualityDeletes the keys that were deleted before it, which may match any number
   */
  public record Records(
      @JsonProperty("old") @Nullable Long before,
      @JsonProperty("new") long after,
      long oldEqualityDeletes) {}
}
