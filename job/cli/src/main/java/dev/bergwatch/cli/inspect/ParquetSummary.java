package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.connectors.parquet.ByteRange;
import dev.bergwatch.connectors.parquet.Footer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Parquet file at a glance. */
record ParquetSummary(
    String path,
    long sizeBytes,
    long numRows,
    int numRowGroups,
    int numColumns,
    int formatVersion,
    @Nullable String createdBy,
    List<String> codecs,
    long compressedBytes,
    long uncompressedBytes,
    ByteRange footer) {

  static ParquetSummary of(String path, Footer footer) {
    return new ParquetSummary(
        path,
        footer.sizeBytes(),
        footer.numRows(),
        footer.rowGroups().size(),
        footer.columns().size(),
        footer.formatVersion(),
        footer.createdBy(),
        footer.codecs(),
        footer.rowGroups().stream().mapToLong(Footer.RowGroup::compressedBytes).sum(),
        footer.rowGroups().stream().mapToLong(Footer.RowGroup::uncompressedBytes).sum(),
        footer.range());
  }

  void print(Terminal terminal) {
    new TextTable("", "")
        .row("File", path)
        .row(
            "Size",
            "%s, of which the footer is %s"
                .formatted(Text.size(sizeBytes), Text.size(footer.length())))
        .row("Rows", Text.number(numRows) + " in " + Text.count(numRowGroups, "row group"))
        .row("Columns", numColumns)
        .row(
            "Pages",
            "%s, %s uncompressed (%s)"
                .formatted(
                    Text.size(compressedBytes),
                    Text.size(uncompressedBytes),
                    String.join(", ", codecs)))
        .row("Written by", createdBy)
        .row("Format version", formatVersion)
        .print(terminal);
  }
}
