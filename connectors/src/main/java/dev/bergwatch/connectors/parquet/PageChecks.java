package dev.bergwatch.connectors.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;

/** The faults that show when a chunk's pages are held against its footer and its indexes. */
final class PageChecks {
  private final RangeReader file;
  private final Chunk chunk;
  private final List<ParquetFault> faults = new ArrayList<>();

  private PageChecks(RangeReader file, Chunk chunk) {
    this.file = file;
    this.chunk = chunk;
  }

  static List<ParquetFault> run(RangeReader file, Chunk chunk) {
    PageChecks checks = new PageChecks(file, chunk);
    try {
      PageHeaders headers = new PageHeaders(file);
      List<Page> pages = headers.walk(chunk);
      List<Page> data = pages.stream().filter(Page::holdsData).toList();
      checks.valueCount(data);
      checks.dictionary(pages);
      pages.forEach(checks::checksum);
      checks.offsetIndex(data, headers.offsetIndex(chunk));
      checks.columnIndex(data);
    } catch (UnreadableParquetException e) {
      checks.faults.add(e.faultIn(chunk));
    }
    return checks.faults;
  }

  private void valueCount(List<Page> data) {
    long values = data.stream().mapToLong(Page::numValues).sum();
    if (values != chunk.numValues()) {
      add(
          "value_count_mismatch",
          "the footer counts %d values, the pages %d".formatted(chunk.numValues(), values));
    }
  }

  private void dictionary(List<Page> pages) {
    boolean needed =
        pages.stream()
            .anyMatch(page -> page.encoding() != null && page.encoding().endsWith("_DICTIONARY"));
    if (needed && pages.get(0).holdsData()) {
      add("dictionary_missing", "pages refer to a dictionary, but the chunk starts without one");
    }
  }

  private void checksum(Page page) {
    if (page.crc() != null) {
      CRC32 crc = new CRC32();
      crc.update(file.read(page.body()));
      if ((int) crc.getValue() != page.crc()) {
        add("checksum_mismatch", "page %d does not match its checksum".formatted(page.number()));
      }
    }
  }

  private void offsetIndex(List<Page> data, List<PageLocation> locations) {
    List<ByteRange> indexed =
        locations.stream().map(at -> new ByteRange(at.offset, at.compressed_page_size)).toList();
    if (chunk.offsetIndex() != null && !indexed.equals(data.stream().map(Page::range).toList())) {
      add("index_mismatch", "the offset index does not give the places of the data pages");
    }
  }

  private void columnIndex(List<Page> data) {
    ByteRange range = chunk.columnIndex();
    if (range == null) {
      return;
    }
    byte[] bytes = file.read(range);
    try {
      int indexed = Util.readColumnIndex(new ByteArrayInputStream(bytes)).null_pages.size();
      if (indexed != data.size()) {
        add(
            "index_mismatch",
            "the column index has %d pages, the chunk %d".formatted(indexed, data.size()));
      }
    } catch (IOException | RuntimeException e) {
      add("index_unreadable", "the column index at bytes %s is damaged".formatted(range));
    }
  }

  private void add(String code, String message) {
    faults.add(ParquetFault.in(chunk, code, message));
  }
}
