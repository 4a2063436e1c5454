package dev.bergwatch.cli.report;

import static dev.bergwatch.cli.report.Html.tag;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.parquet.ByteRange;
import dev.bergwatch.connectors.parquet.Chunk;
import dev.bergwatch.connectors.parquet.Footer;
import dev.bergwatch.connectors.parquet.ParquetFault;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The report on one Parquet file: where its bytes lie, and what each column costs. */
final class ParquetReport {
  private static final int COLOURS = 8;
  private static final int MAX_ROW_GROUPS_DRAWN = 64;
  private static final int MAX_CHUNKS_LISTED = 5_000;

  private final Footer footer;

  private ParquetReport(Footer footer) {
    this.footer = footer;
  }

  static HtmlPage of(String path, Footer footer, List<ParquetFault> findings) {
    ParquetReport report = new ParquetReport(footer);
    long plain = footer.chunks().mapToLong(Chunk::uncompressedBytes).sum();
    HtmlPage page =
        new HtmlPage("Parquet file", path.substring(path.lastIndexOf('/') + 1), path)
            .figure(
                "Rows",
                Text.number(footer.numRows()),
                Text.count(footer.rowGroups().size(), "row group"))
            .figure(
                "Size", Text.size(footer.sizeBytes()), Text.size(plain) + " of pages uncompressed")
            .figure(
                "Columns", Text.number(footer.columns().size()), String.join(", ", footer.codecs()))
            .figure(
                "Footer",
                Text.size(footer.range().length()),
                "format version " + footer.formatVersion());
    findings.stream()
        .limit(20)
        .forEach(finding -> page.warning(finding.code() + ": " + finding.describe()));
    HtmlTable pairs =
        new HtmlTable("Key", "Value").row("Written by", Parts.code(footer.createdBy()));
    footer
        .keyValueMetadata()
        .forEach((key, value) -> pairs.row(Parts.code(key), Parts.code(value)));
    return page.section("Layout", report.wholeFile(), report.rowGroups())
        .section("Columns", report.columns())
        .section("Column chunks", report.chunks())
        .section("Metadata", pairs.render(""));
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
            Parts.key("group", "Row groups"),
            Parts.key("index", "Page indexes and bloom filters"),
            Parts.key("tail", "Footer")));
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
        Parts.note(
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
    long all = footer.chunks().mapToLong(chunk -> chunk.range().length()).sum();
    HtmlTable table =
        new HtmlTable("Column", "Id", "Type", "Repetition", "Uncompressed", "Size", "Has")
            .alignRight("Id", "Uncompressed", "Size");
    int number = 0;
    for (Footer.Field column : footer.columns()) {
      List<Chunk> chunks = byColumn.getOrDefault(column.path(), List.of());
      long size = chunks.stream().mapToLong(chunk -> chunk.range().length()).sum();
      table.row(
          Parts.key(colour(number++), Parts.code(column.path())),
          column.fieldId(),
          Html.of(column.physicalType(), " ", tag("span.quiet", column.logicalType())),
          column.repetition(),
          Text.size(chunks.stream().mapToLong(Chunk::uncompressedBytes).sum()),
          Parts.meter(Text.size(size), size, all),
          chunks.stream()
              .flatMap(chunk -> chunk.aids().stream())
              .distinct()
              .map(aid -> Parts.badge("plain", aid)));
    }
    return table.render("The file has no columns.");
  }

  private Html chunks() {
    HtmlTable table =
        new HtmlTable(
                "Group",
                "Column",
                "Bytes",
                "Size",
                "Encodings",
                "Values",
                "Nulls",
                "Minimum",
                "Maximum")
            .alignRight("Group", "Bytes", "Size", "Values", "Nulls");
    for (Chunk chunk : footer.chunks().limit(MAX_CHUNKS_LISTED).toList()) {
      Chunk.Statistics statistics =
          Objects.requireNonNullElse(chunk.statistics(), Chunk.Statistics.NONE);
      table.row(
          chunk.rowGroup(),
          Parts.code(chunk.column()),
          chunk.range(),
          Text.size(chunk.range().length()),
          tag("small", String.join(", ", chunk.encodings())),
          Text.number(chunk.numValues()),
          statistics.nullCount(),
          Parts.code(statistics.min()),
          Parts.code(statistics.max()));
    }
    return Html.of(
        table.render("The file has no row groups."),
        Parts.cut(MAX_CHUNKS_LISTED, footer.chunks().count(), "first", "inspect parquet"));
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
            Parts.percent(range.offset() - scale.offset(), scale.length()),
            Parts.percent(range.length(), scale.length()));
  }

  private static String colour(int column) {
    return "c" + column % COLOURS;
  }
}
