package dev.bergwatch.connectors.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.InvalidParquetMetadataException;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Finds the pages of a chunk, and reads their headers but not their bodies. */
record PageHeaders(RangeReader file) {
  private static final int MAX_PAGES_PER_CHUNK = 1_000_000;

  /** From the offset index where there is one, else by walking. */
  List<Page> list(Chunk chunk) {
    List<PageLocation> locations = offsetIndex(chunk);
    if (locations.isEmpty()) {
      return walk(chunk);
    }
    List<Page> pages = new ArrayList<>();
    if (locations.get(0).offset > chunk.range().offset()) {
      // The index leaves the dictionary out.
      pages.add(read(chunk, 0, chunk.range().offset(), null));
    }
    for (PageLocation location : locations) {
      pages.add(read(chunk, pages.size(), location.offset, location.first_row_index));
    }
    return pages;
  }

  /** From each header to the next, as a reader without an index does. */
  List<Page> walk(Chunk chunk) {
    List<Page> pages = new ArrayList<>();
    long offset = chunk.range().offset();
    while (offset < chunk.range().end()) {
      if (pages.size() == MAX_PAGES_PER_CHUNK) {
        throw new UnreadableParquetException(
            UnreadableParquetException.TOO_LARGE, "the chunk has over a million pages");
      }
      Page page = read(chunk, pages.size(), offset, null);
      pages.add(page);
      offset = page.range().end();
    }
    return pages;
  }

  List<PageLocation> offsetIndex(Chunk chunk) {
    ByteRange range = chunk.offsetIndex();
    if (range == null) {
      return List.of();
    }
    byte[] bytes = file.read(range);
    try {
      return Util.readOffsetIndex(new ByteArrayInputStream(bytes)).page_locations;
    } catch (IOException | RuntimeException e) {
      throw new UnreadableParquetException(
          "index_unreadable", "the offset index at bytes %s is damaged".formatted(range), e);
    }
  }

  private Page read(Chunk chunk, int number, long offset, @Nullable Long firstRow) {
    RangeReader.Window in = file.window(new ByteRange(offset, chunk.range().end() - offset));
    PageHeader header;
    try {
      header = Util.readPageHeader(in);
    } catch (IOException | InvalidParquetMetadataException e) {
      throw new UnreadableParquetException(
          "page_unreadable",
          "the header of page %d at byte %d is damaged".formatted(number, offset),
          e);
    }
    ByteRange range = new ByteRange(offset, (long) in.consumed() + header.compressed_page_size);
    if (!chunk.range().contains(range)) {
      throw new UnreadableParquetException(
          "page_overruns_chunk",
          "page %d takes bytes %s, but its chunk only %s".formatted(number, range, chunk.range()));
    }
    int values = 0;
    Object encoding = null;
    if (header.isSetDictionary_page_header()) {
      values = header.dictionary_page_header.num_values;
      encoding = header.dictionary_page_header.encoding;
    } else if (header.isSetData_page_header()) {
      values = header.data_page_header.num_values;
      encoding = header.data_page_header.encoding;
    } else if (header.isSetData_page_header_v2()) {
      values = header.data_page_header_v2.num_values;
      encoding = header.data_page_header_v2.encoding;
    }
    return new Page(
        number,
        header.type.name(),
        range,
        in.consumed(),
        header.uncompressed_page_size,
        values,
        Objects.toString(encoding, null),
        firstRow,
        header.isSetCrc() ? header.crc : null);
  }
}
