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
record PageView(Terminal terminal, ListOptions options, String path, ParquetFile file) {
  private static final int BYTES_PER_LINE = 16;

  private record PageItem(int rowGroup, String column, @JsonUnwrapped Page page) {}

  private record DumpLine(long offset, String hex, String text) {}

  void headers(ChunkSelection selection) {
    TextTable table =
        new TextTable(
                "GROUP",
                "COLUMN",
                "PAGE",
                "TYPE",
                "ENCODING",
                "BYTES",
                "SIZE",
                "UNCOMPRESSED",
                "VALUES",
                "FIRST ROW",
                "CRC")
            .alignRight("GROUP", "PAGE", "SIZE", "UNCOMPRESSED", "VALUES", "FIRST ROW");
    ItemPrinter<PageItem> listing = listing("pages", table, PageView::headerRow);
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
          listing.skip(1);
        }
      }
    }
    listing.addAll(items).finish(items.isEmpty() ? List.of("No pages.") : List.of());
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
    ItemPrinter<PageValue> listing =
        listing(
            "values",
            new TextTable("INDEX", "REPETITION", "DEFINITION", "VALUE")
                .alignRight("INDEX", "REPETITION", "DEFINITION"),
            (table, entry) ->
                table.row(
                    entry.index(),
                    entry.repetitionLevel(),
                    entry.definitionLevel(),
                    entry.value() == null ? new TextTable.Cell(Style.DIM, "null") : entry.value()));
    listing.title(describe(item)).field("page", item).addAll(values);
    listing.skip(item.page().numValues() - values.size());
    listing.finish(List.of());
  }

  private void dump(PageItem item, byte[] bytes) {
    ItemPrinter<DumpLine> listing =
        listing(
            "bytes",
            new TextTable("OFFSET", "HEX", "TEXT").alignRight("OFFSET"),
            (table, line) ->
                table.row(line.offset(), line.hex().replaceAll("(..)(?!$)", "$1 "), line.text()));
    listing.title(describe(item)).field("page", item);
    for (int at = 0; at < bytes.length; at += BYTES_PER_LINE) {
      int from = at;
      int length = Math.min(BYTES_PER_LINE, bytes.length - from);
      listing.add(
          () ->
              new DumpLine(
                  item.page().range().offset() + from,
                  HexFormat.of().formatHex(bytes, from, from + length),
                  new String(bytes, from, length, StandardCharsets.ISO_8859_1)
                      .replaceAll("[^ -~]", ".")));
    }
    listing.finish(
        List.of("The first %d bytes are the header.".formatted(item.page().headerBytes())));
  }

  private <T> ItemPrinter<T> listing(String kind, TextTable table, BiConsumer<TextTable, T> row) {
    return new ItemPrinter<>(terminal, options, FooterView.SCHEMA_NAME + "-" + kind, table, row)
        .field("summary", ParquetSummary.of(path, file.footer()));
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
    table.row(
        item.rowGroup(),
        item.column(),
        page.number(),
        page.type(),
        page.encoding(),
        page.range(),
        Text.size(page.body().length()),
        Text.size(page.uncompressedBytes()),
        Text.number(page.numValues()),
        page.firstRow(),
        page.crc() == null ? null : HexFormat.of().toHexDigits(page.crc().intValue()));
  }
}
