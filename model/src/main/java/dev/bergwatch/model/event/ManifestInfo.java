package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A manifest that a snapshot lists and its base does not. A count is null where v1 left it out. */
public record ManifestInfo(
    String snapshotId,
    String path,
    long sizeBytes,
    String content,
    int specId,
    long sequenceNumber,
    @Nullable Integer addedFiles,
    @Nullable Integer existingFiles,
    @Nullable Integer deletedFiles,
    List<PartitionRange> partitions)
    implements EventData {

  /** The values of one partition field across the manifest. */
  public record PartitionRange(
      String name,
      @Nullable String lower,
      @Nullable String upper,
      boolean containsNull,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String lowerHex,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String upperHex) {}
}
