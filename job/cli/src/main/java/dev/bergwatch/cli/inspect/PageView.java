package dev.bergwatch.cli.inspect;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.parquet.Chunk;
import dev.bergwatch.connectors.parquet.Page;
import dev.bergwatch.connectors.parquet.PageValue;
import dev.bergwatch.connectors.parquet.ParquetFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiConsumer;

/** Prints a Parquet file's page headers, or one page's values or bytes. */
record PageView(Terminal terminal, ListOptions options, FooterView footer, ParquetFile file) {
  private static final int BYTES_PER_LINE = 16;

  private record PageItem(int rowGroup, String column, @JsonUnwrapped Page page) {}

  private record DumpLine(long offset, String hex, String text) {}

  void headers(ChunkSelection selection) {
    ItemPrinter<PageItem> printer = printer("pages", PageView::headerRow);
    // All are read before any is printed, so that a damaged page does not leave half a list.
    List<PageItem> items = new ArrayList<>();
    int limit = ItemPrinter.limit(options);
    for (Chunk chunk : selection.chunks()) {
      terminal.progress(
          () -> "Reading row group %d, column %s".formatted(chunk.rowGroup(), chunk.column()));
      for (Page page : file.pages(chunk)) {
        if (items.size() < limit) {
          items.add(new PageItem(chunk.rowGroup(), chunk.column(), page));
        } else {
          printer.skip(1);
        }
      }
    }
    printer.addAll(items).finish(items.isEmpty() ? "No pages." : null);
  }

  void page(ChunkSelection selection, int number, boolean raw) {
    if (selection.chunks().size() != 1) {
      throw CommandFailure.usage(
          "--page needs one column chunk, but %d are selected."
              .formatted(selection.chunks().size()),
          "Name it with --column and --row-group.");
    }
    Chunk chunk = selection.chunks().get(0);
    if (file.withholds(chunk)) {
      throw CommandFailure.failed(
          "masked",
          "The configuration masks column " + chunk.column() + ".",
          "Use --pages for its page headers.");
    }
    List<Page> pages = file.pages(chunk);
    if (number < 0 || number >= pages.size()) {
      throw CommandFailure.usage(
          "There is no page %d: the chunk has %d.".formatted(number, pages.size()),
          "They are numbered from 0; --pages lists them.");
    }
    PageItem item = new PageItem(chunk.rowGroup(), chunk.column(), pages.get(number));
    if (raw) {
      dump(item, file.bytes(chunk, item.page()));
    } else {
      values(item, file.values(chunk, pages, number, ItemPrinter.limit(options)));
    }
  }

  private void values(PageItem item, List<PageValue> values) {
    printer("values", PageView::valueRow)
        .title(describe(item))
        .field("page", item)
        .addAll(values)
        .skip(item.page().numValues() - values.size())
        .finish();
  }

  private static void valueRow(TextTable table, PageValue entry) {
    table
        .newRow()
        .right("INDEX", entry.index())
        .right("REPETITION", entry.repetitionLevel())
        .right("DEFINITION", entry.definitionLevel())
        .left("VALUE", entry.value() == null ? Style.DIM.of("null") : entry.value());
  }

  private static void dumpRow(TextTable table, DumpLine line) {
    String spaced = line.hex().replaceAll("(..)(?!$)", "$1 ");
    table.newRow().right("OFFSET", line.offset()).left("HEX", spaced).left("TEXT", line.text());
  }

  private void dump(PageItem item, byte[] bytes) {
    ItemPrinter<DumpLine> printer = printer("bytes", PageView::dumpRow);
    printer.title(describe(item)).field("page", item);
    for (int at = 0; at < bytes.length; at += BYTES_PER_LINE) {
      int from = at;
      int length = Math.min(BYTES_PER_LINE, bytes.length - from);
      printer.add(
          () ->
              new DumpLine(
                  item.page().range().offset() + from,
                  HexFormat.of().formatHex(bytes, from, from + length),
                  new String(bytes, from, length, StandardCharsets.ISO_8859_1)
                      .replaceAll("[^ -~]", ".")));
    }
    printer.finish("The first %d bytes are the header.".formatted(item.page().headerBytes()));
  }

  private <T> ItemPrinter<T> printer(String kind, BiConsumer<TextTable, T> row) {
    return new ItemPrinter<>(terminal, options, FooterView.SCHEMA_NAME + "-" + kind, row)
        .field("summary", footer.summary());
  }

  private static String describe(PageItem item) {
    Page page = item.page();
    return "Row group %d, column %s, page %d: %s, %s, %s"
        .formatted(
            item.rowGroup(),
            item.column(),
            page.number(),
            page.type(),
            page.encoding(),
            Text.count(page.numValues(), "value"));
  }

  private static void headerRow(TextTable table, PageItem item) {
    Page page = item.page();
    table
        .newRow()
        .right("GROUP", item.rowGroup())
        .left("COLUMN", item.column())
        .right("PAGE", page.number())
        .left("TYPE", page.type())
        .left("ENCODING", page.encoding())
        .left("BYTES", page.range())
        .size("SIZE", page.body().length())
        .size("UNCOMPRESSED", page.uncompressedBytes())
        .right("VALUES", Text.number(page.numValues()))
        .right("FIRST ROW", page.firstRow())
        .left("CRC", page.crc() == null ? null : HexFormat.of().toHexDigits(page.crc().intValue()));
  }
}
