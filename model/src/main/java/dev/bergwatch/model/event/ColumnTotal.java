package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * One column's statistics over the data files that a snapshot added. What no file records is null.
 *
 * @param countedRows the rows of the files that the counts are summed over
 * @param boundedRows the rows of the files whose values all lie within the bounds
 * @param nullsFile the file with the most nulls, as an index into the snapshot's sample files
 * @param lowerFile likewise, the file that has the lower bound
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ColumnTotal(
    int id,
    @Nullable String name,
    @Nullable String type,
    long countedRows,
    @Nullable Long values,
    @Nullable Long nulls,
    @Nullable Long nans,
    long boundedRows,
    @Nullable String lower,
    @Nullable String upper,
    @Nullable Integer nullsFile,
    @Nullable Integer lowerFile,
    @Nullable Integer upperFile) {

  /** The share of the counted rows that have no value here; null if that is not known. */
  public @Nullable Double nullRatio() {
    if (nulls == null || countedRows == 0) {
      return null;
    }
    // Where the struct around a float is null, Iceberg 1.11 leaves the row out of both counts.
    long counted = values == null ? countedRows : values;
    return (double) (nulls + Math.max(0, countedRows - counted)) / Math.max(countedRows, counted);
  }
}
