package dev.bergwatch.connectors.parquet;

import org.jspecify.annotations.Nullable;

/**
 * A page's header.
 *
 * @param number its place in the chunk, from 0; a dictionary page counts
 * @param range of the header and the body together
 * @param firstRow within the row group, where an offset index tells
 */
public record Page(
    int number,
    String type,
    ByteRange range,
    int headerBytes,
    int uncompressedBytes,
    int numValues,
    @Nullable String encoding,
    @Nullable Long firstRow,
    @Nullable Integer crc) {

  public ByteRange body() {
    return new ByteRange(range.offset() + headerBytes, range.length() - headerBytes);
  }

  boolean holdsData() {
    return type.startsWith("DATA_PAGE");
  }
}
