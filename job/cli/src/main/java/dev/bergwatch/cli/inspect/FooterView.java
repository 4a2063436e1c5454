package dev.bergwatch.cli.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.parquet.Chunk;
import dev.bergwatch.connectors.parquet.Footer;
import dev.bergwatch.model.event.EventJson;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints a Parquet footer. Its items are the row groups. */
record FooterView(Terminal terminal, ListOptions options, String path, Footer footer) {
  static final String SCHEMA_NAME = "inspect-parquet";

  private static final int DEFAULT_ROW_GROUPS = 10;
  private static final int VALUE_WIDTH = 100;
  private static final int STATISTIC_WIDTH = 32;

  /** The list is left open, for the caller to add to and finish. */
  JsonList json(ChunkSelection selection) {
    return new JsonList(terminal, SCHEMA_NAME, options.limit(0))
        .addAll(selection.rowGroups().stream().map(this::item).toList())
        .field("summary", summary())
        .field("key_value_metadata", footer.keyValueMetadata())
        .field("schema", selection.schema());
  }

  void print(ChunkSelection selection) {
    int limit = options.limit(DEFAULT_ROW_GROUPS);
    printSummary();
    if (!footer.keyValueMetadata().isEmpty()) {
      heading("Key-value metadata");
      TextTable pairs = new TextTable();
      footer
          .keyValueMetadata()
          .forEach((key, value) -> pairs.row(key, Text.shorten(value, VALUE_WIDTH)));
      pairs.print(terminal);
    }
    heading("Schema");
    TextTable schema = new TextTable();
    for (Footer.Field field : selection.schema()) {
      schema
          .newRow()
          .right("ID", field.fieldId())
          .left("FIELD", "  ".repeat(field.depth()) + field.name())
          .left("REPETITION", field.repetition())
          .left("PHYSICAL", Objects.requireNonNullElse(field.physicalType(), "group"))
          .left("LOGICAL", field.logicalType());
    }
    schema.print(terminal);
    selection.rowGroups().stream().limit(limit).forEach(this::print);
    options.noteTruncation(terminal, limit, selection.rowGroups().size());
  }

  /** The file at a glance. */
  ObjectNode summary() {
    return EventJson.mapper()
        .createObjectNode()
        .put("path", path)
        .put("size_bytes", footer.sizeBytes())
        .put("num_rows", footer.numRows())
        .put("num_row_groups", footer.rowGroups().size())
        .put("num_columns", footer.columns().size())
        .put("format_version", footer.formatVersion())
        .put("created_by", footer.createdBy())
        .putPOJO("codecs", footer.codecs())
        .put("compressed_bytes", footer.compressedBytes())
        .put("uncompressed_bytes", footer.uncompressedBytes())
        .putPOJO("footer", footer.range());
  }

  private void printSummary() {
    String ofFooter = ", of which the footer is " + Text.size(footer.range().length());
    String groups = Text.count(footer.rowGroups().size(), "row group");
    String pages =
        Text.size(footer.compressedBytes()) + ", " + Text.size(footer.uncompressedBytes());
    new TextTable()
        .row("File", path)
        .row("Size", Text.size(footer.sizeBytes()) + ofFooter)
        .row("Rows", Text.number(footer.numRows()) + " in " + groups)
        .row("Columns", footer.columns().size())
        .row("Pages", pages + " uncompressed (" + String.join(", ", footer.codecs()) + ")")
        .row("Written by", footer.createdBy())
        .row("Format version", footer.formatVersion())
        .print(terminal);
  }

  private void print(Footer.RowGroup selected) {
    Footer.RowGroup group = footer.rowGroups().get(selected.index());
    heading(
        "Row group %d: %s, %s (%s uncompressed)"
            .formatted(
                group.index(),
                Text.count(group.numRows(), "row"),
                Text.size(group.compressedBytes()),
                Text.size(group.uncompressedBytes())));
    TextTable table = new TextTable();
    for (Chunk chunk : selected.chunks()) {
      Chunk.Statistics statistics = chunk.statisticsOrNone();
      table
          .newRow()
          .left("COLUMN", chunk.column())
          .left("CODEC", chunk.codec())
          .left("ENCODINGS", String.join(",", chunk.encodings()))
          .left("BYTES", chunk.range())
          .size("SIZE", chunk.range().length())
          .size("UNCOMPRESSED", chunk.uncompressedBytes())
          .number("VALUES", chunk.numValues())
          .number("NULLS", statistics.nullCount())
          .left("HAS", chunk.aids().isEmpty() ? null : String.join(",", chunk.aids()))
          .left("MIN", shortened(statistics.min()))
          .left("MAX", shortened(statistics.max()));
    }
    table.print(terminal);
  }

  private static @Nullable String shortened(@Nullable String bound) {
    return bound == null ? null : Text.shorten(bound, STATISTIC_WIDTH);
  }

  /** The sizes are the whole row group's, whichever of its columns are listed. */
  private ObjectNode item(Footer.RowGroup selected) {
    Footer.RowGroup whole = footer.rowGroups().get(selected.index());
    return EventJson.mapper()
        .createObjectNode()
        .put("index", whole.index())
        .put("num_rows", whole.numRows())
        .put("offset", whole.offset())
        .put("compressed_bytes", whole.compressedBytes())
        .put("uncompressed_bytes", whole.uncompressedBytes())
        .putPOJO("columns", selected.chunks().stream().map(FooterView::chunkItem).toList());
  }

  private static ObjectNode chunkItem(Chunk chunk) {
    return EventJson.mapper()
        .createObjectNode()
        .put("column", chunk.column())
        .put("physical_type", chunk.physicalType())
        .put("codec", chunk.codec())
        .putPOJO("encodings", chunk.encodings())
        .put("num_values", chunk.numValues())
        .put("compressed_bytes", chunk.range().length())
        .put("uncompressed_bytes", chunk.uncompressedBytes())
        .putPOJO("range", chunk.range())
        .put("data_page_offset", chunk.dataPageOffset())
        .put("dictionary_page_offset", chunk.dictionaryPageOffset())
        .putPOJO("statistics", chunk.statistics())
        .put("has_dictionary", chunk.hasDictionary())
        .put("has_column_index", chunk.columnIndex() != null)
        .put("has_offset_index", chunk.offsetIndex() != null)
        .put("has_bloom_filter", chunk.bloomFilter() != null);
  }

  private void heading(String text) {
    terminal.println("");
    terminal.println(terminal.paint(Style.CYAN, text));
  }
}
