package dev.bergwatch.cli.report;

import static dev.bergwatch.analysis.html.Html.tag;

import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.analysis.html.Widgets;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.parquet.ByteRange;
import dev.bergwatch.connectors.parquet.Chunk;
import dev.bergwatch.connectors.parquet.Footer;
import dev.bergwatch.connectors.parquet.ParquetFault;
import dev.bergwatch.connectors.storage.Locations;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report on one Parquet file: where its bytes lie, and what each column costs. */
record ParquetReport(Footer footer) {
  private static final int COLOURS = 8;
  private static final int MAX_ROW_GROUPS_DRAWN = 64;
  private static final int MAX_CHUNKS_LISTED = 20_000;

  static HtmlPage of(String path, Footer footer, List<ParquetFault> faults) {
    ParquetReport report = new ParquetReport(footer);
    long plain = footer.uncompressedBytes();
    HtmlPage page = new HtmlPage("Parquet file", Locations.fileName(path), path);
    page.figure(
            "Rows",
            Text.number(footer.numRows()),
            Text.count(footer.rowGroups().size(), "row group"))
        .figure("Size", Text.size(footer.sizeBytes()), Text.size(plain) + " of pages uncompressed")
        .figure("Columns", Text.number(footer.columns().size()), String.join(", ", footer.codecs()))
        .figure(
            "Footer",
            Text.size(footer.range().length()),
            "format version " + footer.formatVersion());
    faults.stream()
        .limit(20)
        .forEach(fault -> page.warning(fault.code() + ": " + fault.describe()));
    HtmlTable pairs = new HtmlTable();
    pairs.newRow().left("Key", "Written by").left("Value", Widgets.code(footer.createdBy()));

    return page.section("Layout", report.wholeFile(), report.rowGroups())
        .section("Columns", report.columns())
        .section("Column chunks", report.chunks())
        .section("Metadata", pairs.addPairs(footer.keyValueMetadata()).render(""));
  }

  private Html wholeFile() {
    List<Html> parts = new ArrayList<>();
    ByteRange file = new ByteRange(0, footer.sizeBytes());
    for (Footer.RowGroup group : footer.rowGroups()) {
      ByteRange range = new ByteRange(group.offset(), group.compressedBytes());
      parts.add(span("group", "Row group " + group.index(), range, file));
    }
    extent("Column indexes", Chunk::columnIndex, file, parts);
    extent("Offset indexes", Chunk::offsetIndex, file, parts);
    extent("Bloom filters", Chunk::bloomFilter, file, parts);
    parts.add(span("tail", "Footer", footer.range(), file));
    return Html.of(
        tag("h3", "The whole file, to scale"),
        tag("div.strip.tall", parts),
        tag("div.ticks", tag("span", "0"), tag("span", Text.size(footer.sizeBytes()))),
        tag(
            "p.legend",
            Widgets.key("group", "Row groups"),
            Widgets.key("index", "Page indexes and bloom filters"),
            Widgets.key("tail", "Footer")));
  }

  /** Neighbouring structures of a kind are drawn as one. */
  private void extent(
      String label, Function<Chunk, @Nullable ByteRange> kind, ByteRange file, List<Html> parts) {
    Deque<ByteRange> runs = new ArrayDeque<>();
    for (ByteRange range : footer.chunks().map(kind).filter(Objects::nonNull).toList()) {
      boolean joins = !runs.isEmpty() && runs.getLast().end() == range.offset();
      long start = joins ? runs.removeLast().offset() : range.offset();
      runs.add(new ByteRange(start, range.end() - start));
    }
    runs.forEach(run -> parts.add(span("index", label, run, file)));
  }

  private Html rowGroups() {
    long widest =
        footer.rowGroups().stream().mapToLong(Footer.RowGroup::compressedBytes).max().orElse(0);
    List<Html> lines = new ArrayList<>();
    for (Footer.RowGroup group : footer.rowGroups().stream().limit(MAX_ROW_GROUPS_DRAWN).toList()) {
      ByteRange scale = new ByteRange(group.offset(), widest);
      lines.add(
          tag(
              "span",
              "Row group " + group.index(),
              tag("small", Text.count(group.numRows(), "row"))));
      lines.add(tag("div.strip", group.chunks().stream().map(chunk -> chunk(chunk, scale))));
    }
    int left = footer.rowGroups().size() - MAX_ROW_GROUPS_DRAWN;
    return Html.of(
        tag("h3", "Column chunks in each row group"),
        tag("div.lanes", lines),
        Widgets.note(
            "Hatching marks a dictionary page."
                + (left > 0 ? " Not drawn: " + Text.count(left, "more row group") + "." : "")));
  }

  private Html chunk(Chunk chunk, ByteRange scale) {
    Html whole = span(colour(chunk.columnNumber()), chunk.column(), chunk.range(), scale);
    ByteRange dictionary =
        new ByteRange(chunk.range().offset(), chunk.dataPageOffset() - chunk.range().offset());
    return dictionary.length() <= 0
        ? whole
        : Html.of(whole, tag("i.hatch").attribute("style", place(dictionary, scale)).with());
  }

  private Html columns() {
    Map<String, List<Chunk>> byColumn =
        footer.chunks().collect(Collectors.groupingBy(Chunk::column));
    long all = footer.compressedBytes();
    HtmlTable table = new HtmlTable();
    int number = 0;
    for (Footer.Field column : footer.columns()) {
      List<Chunk> chunks = byColumn.getOrDefault(column.path(), List.of());
      long size = chunks.stream().mapToLong(chunk -> chunk.range().length()).sum();
      Stream<String> aids = chunks.stream().flatMap(chunk -> chunk.aids().stream()).distinct();
      table
          .newRow()
          .left("Column", Widgets.key(colour(number++), Widgets.code(column.path())))
          .right("Id", column.fieldId())
          .left(
              "Type", Html.of(column.physicalType(), " ", tag("span.quiet", column.logicalType())))
          .left("Repetition", column.repetition())
          .size("Uncompressed", chunks.stream().mapToLong(Chunk::uncompressedBytes).sum())
          .ordered("Size", Widgets.meter(Text.size(size), size, all), size)
          .left("Has", aids.map(aid -> Widgets.badge("plain", aid)));
    }
    return table.render("The file has no columns.");
  }

  private Html chunks() {
    HtmlTable table = new HtmlTable();
    for (Chunk chunk : footer.chunks().limit(MAX_CHUNKS_LISTED).toList()) {
      Chunk.Statistics statistics = chunk.statisticsOrNone();
      table
          .newRowInGroup(chunk.rowGroup())
          .right("Group", chunk.rowGroup())
          .left("Column", Widgets.code(chunk.column()))
          .right("Bytes", chunk.range())
          .size("Size", chunk.range().length())
          .left("Encodings", tag("small", String.join(", ", chunk.encodings())))
          .number("Values", chunk.numValues())
          .number("Nulls", statistics.nullCount())
          .left("Minimum", Widgets.code(statistics.min()))
          .left("Maximum", Widgets.code(statistics.max()));
    }
    return Html.of(
        table.render("The file has no row groups."),
        Widgets.cut(MAX_CHUNKS_LISTED, footer.chunks().count(), "first", "inspect parquet"));
  }

  private static Html span(String look, String label, ByteRange range, ByteRange scale) {
    return tag("i." + look)
        .attribute("style", place(range, scale))
        .attribute("title", "%s: %s, bytes %s".formatted(label, Text.size(range.length()), range))
        .with(range.length() * 25 > scale.length() ? tag("b", label) : null);
  }

  private static String place(ByteRange range, ByteRange scale) {
    return "left:%s;width:%s"
        .formatted(
            Widgets.percent(range.offset() - scale.offset(), scale.length()),
            Widgets.percent(range.length(), scale.length()));
  }

  private static String colour(int column) {
    return "c" + column % COLOURS;
  }
}
