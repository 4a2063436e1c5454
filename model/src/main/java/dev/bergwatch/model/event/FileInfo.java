package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A data or delete file, with its statistics. Bounds and partition values are always text. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record FileInfo(
    String snapshotId,
    String path,
    String content,
    String format,
    int specId,
    @JsonInclude Map<String, @Nullable String> partition,
    long recordCount,
    long sizeBytes,
    @JsonInclude @Nullable Long dataSequenceNumber,
    @JsonInclude @Nullable Long fileSequenceNumber,
    List<Column> columns,
    @Nullable List<Integer> equalityIds,
    @Nullable String referencedDataFile,
    @Nullable Long contentOffset,
    @Nullable Long contentSizeBytes,
    @Nullable Integer sortOrderId,
    @Nullable Long firstRowId)
    implements EventData {

  /**
   * What the manifest records of one column. Name and type are null for an id that no schema has.
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Column(
      int id,
      @Nullable String name,
      @Nullable String type,
      @Nullable Long sizeBytes,
      @Nullable Long values,
      @Nullable Long nulls,
      @Nullable Long nans,
      @Nullable String lower,
      @Nullable String upper,
      @Nullable String lowerHex,
      @Nullable String upperHex) {}
}
