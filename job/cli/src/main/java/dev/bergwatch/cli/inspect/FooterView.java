package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.parquet.ByteRange;
import dev.bergwatch.connectors.parquet.Chunk;
import dev.bergwatch.connectors.parquet.Footer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints a Parquet footer. Its items are the row groups. */
record FooterView(Terminal terminal, ListOptions options, String path, Footer footer) {
  static final String SCHEMA_NAME = "inspect-parquet";

  private static final int DEFAULT_ROW_GROUPS = 10;
  private static final int VALUE_WIDTH = 100;
  private static final int STATISTIC_WIDTH = 32;

  /** The sizes are the whole row group's, whichever of its columns are listed. */
  private record GroupItem(
      int index,
      long numRows,
      long offset,
      long compressedBytes,
      long uncompressedBytes,
      List<ChunkItem> columns) {}

  private record ChunkItem(
      String column,
      String physicalType,
      String codec,
      List<String> encodings,
      long numValues,
      long compressedBytes,
      long uncompressedBytes,
      ByteRange range,
      long dataPageOffset,
      @Nullable Long dictionaryPageOffset,
      Chunk.@Nullable Statistics statistics,
      boolean hasDictionary,
      boolean hasColumnIndex,
      boolean hasOffsetIndex,
      boolean hasBloomFilter) {

    static ChunkItem of(Chunk chunk) {
      return new ChunkItem(
          chunk.column(),
          chunk.physicalType(),
          chunk.codec(),
          chunk.encodings(),
          chunk.numValues(),
          chunk.range().length(),
          chunk.uncompressedBytes(),
          chunk.range(),
          chunk.dataPageOffset(),
          chunk.dictionaryPageOffset(),
          chunk.statistics(),
          chunk.hasDictionary(),
          chunk.columnIndex() != null,
          chunk.offsetIndex() != null,
          chunk.bloomFilter() != null);
    }
  }

  /** The list is left open, for the caller to add to and finish. */
  JsonList json(ChunkSelection selection) {
    return new JsonList(terminal, SCHEMA_NAME, options.limit(0))
        .addAll(selection.rowGroups().stream().map(this::item).toList())
        .field("summary", ParquetSummary.of(path, footer))
        .field("key_value_metadata", footer.keyValueMetadata())
        .field("schema", selection.schema());
  }

  void print(ChunkSelection selection) {
    int limit = options.limit(DEFAULT_ROW_GROUPS);
    ParquetSummary.of(path, footer).print(terminal);
    if (!footer.keyValueMetadata().isEmpty()) {
      heading("Key-value metadata");
      TextTable pairs = new TextTable("", "");
      footer
          .keyValueMetadata()
          .forEach((key, value) -> pairs.row(key, Text.shorten(value, VALUE_WIDTH)));
      pairs.print(terminal);
    }
    heading("Schema");
    TextTable schema =
        new TextTable("ID", "FIELD", "REPETITION", "PHYSICAL", "LOGICAL").alignRight("ID");
    for (Footer.Field field : selection.schema()) {
      schema.row(
          field.fieldId(),
          "  ".repeat(field.depth()) + field.name(),
          field.repetition(),
          Objects.requireNonNullElse(field.physicalType(), "group"),
          field.logicalType());
    }
    schema.print(terminal);
    selection.rowGroups().stream().limit(limit).forEach(this::print);
    options.noteTruncation(terminal, limit, selection.rowGroups().size());
  }

  private void print(Footer.RowGroup selected) {
    GroupItem group = item(selected);
    heading(
        "Row group %d: %s, %s (%s uncompressed)"
            .formatted(
                group.index(),
                Text.count(group.numRows(), "row"),
                Text.size(group.compressedBytes()),
                Text.size(group.uncompressedBytes())));
    TextTable table =
        new TextTable(
                "COLUMN",
                "CODEC",
                "ENCODINGS",
                "BYTES",
                "SIZE",
                "UNCOMPRESSED",
                "VALUES",
                "NULLS",
                "HAS",
                "MIN",
                "MAX")
            .alignRight("SIZE", "UNCOMPRESSED", "VALUES", "NULLS");
    for (Chunk chunk : selected.chunks()) {
      Chunk.Statistics statistics =
          Objects.requireNonNullElse(chunk.statistics(), Chunk.Statistics.NONE);
      table.row(
          chunk.column(),
          chunk.codec(),
          String.join(",", chunk.encodings()),
          chunk.range(),
          Text.size(chunk.range().length()),
          Text.size(chunk.uncompressedBytes()),
          Text.number(chunk.numValues()),
          statistics.nullCount() == null ? null : Text.number(statistics.nullCount()),
          chunk.aids().isEmpty() ? null : String.join(",", chunk.aids()),
          statistics.min() == null ? null : Text.shorten(statistics.min(), STATISTIC_WIDTH),
          statistics.max() == null ? null : Text.shorten(statistics.max(), STATISTIC_WIDTH));
    }
    table.print(terminal);
  }

  private GroupItem item(Footer.RowGroup selected) {
    Footer.RowGroup whole = footer.rowGroups().get(selected.index());
    return new GroupItem(
        whole.index(),
        whole.numRows(),
        whole.offset(),
        whole.compressedBytes(),
        whole.uncompressedBytes(),
        selected.chunks().stream().map(ChunkItem::of).toList());
  }

  private void heading(String text) {
    terminal.println("");
    terminal.println(terminal.paint(Style.CYAN, text));
  }
}
