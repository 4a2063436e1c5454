package dev.bergwatch.connectors.parquet;

import org.jspecify.annotations.Nullable;

/**
 * A structural fault.
 *
 * @param code a fixed name for its kind, such as {@code chunk_overlap}
 */
public record ParquetFault(
    String code, String message, @Nullable Integer rowGroup, @Nullable String column) {

  /** The message, after the place that it is about. */
  public String describe() {
    return (rowGroup == null ? "" : "row group " + rowGroup + ", ")
        + (column == null ? "" : "column " + column + ": ")
        + message;
  }

  static ParquetFault inFile(String code, String message) {
    return new ParquetFault(code, message, null, null);
  }

  static ParquetFault in(Chunk chunk, String code, String message) {
    return new ParquetFault(code, message, chunk.rowGroup(), chunk.column());
  }
}
