package dev.bergwatch.connectors.parquet;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The faults that show in the footer alone. */
final class FooterChecks {
  private final FooterDecoder decoder;
  private final Footer footer;
  private final List<ParquetFault> faults = new ArrayList<>();

  private FooterChecks(FooterDecoder decoder) {
    this.decoder = decoder;
    this.footer = decoder.footer();
  }

  static List<ParquetFault> run(FooterDecoder decoder) {
    FooterChecks checks = new FooterChecks(decoder);
    checks.totals();
    decoder.footer().rowGroups().forEach(checks::rowGroup);
    checks.overlaps();
    return checks.faults;
  }

  /** What lies between the opening magic bytes and the footer. */
  static ByteRange body(Footer footer) {
    int start = FooterDecoder.MAGIC_BYTES;
    return new ByteRange(start, footer.range().offset() - start);
  }

  private void totals() {
    long rows = footer.rowGroups().stream().mapToLong(Footer.RowGroup::numRows).sum();
    if (rows != footer.numRows()) {
      faults.add(
          ParquetFault.inFile(
              "row_count_mismatch",
              "the footer counts %d rows, its row groups %d".formatted(footer.numRows(), rows)));
    }
    Set<Integer> ids = new HashSet<>();
    for (Footer.Field field : footer.schema()) {
      if (field.fieldId() != null && field.fieldId() >= 0 && !ids.add(field.fieldId())) {
        String message = "field id %d is used twice".formatted(field.fieldId());
        faults.add(new ParquetFault("duplicate_field_id", message, null, field.path()));
      }
    }
  }

  private void rowGroup(Footer.RowGroup group) {
    int columns = footer.columns().size();
    if (group.chunks().size() != columns) {
      String message = "%d chunks for %d columns".formatted(group.chunks().size(), columns);
      faults.add(new ParquetFault("schema_mismatch", message, group.index(), null));
    }
    for (Chunk chunk : group.chunks()) {
      inBody(chunk, "pages", chunk.range());
      inBody(chunk, "column index", chunk.columnIndex());
      inBody(chunk, "offset index", chunk.offsetIndex());
      inBody(chunk, "bloom filter", chunk.bloomFilter());
      FileSchema.Column column = decoder.column(chunk);
      if (column == null || !chunk.physicalType().equals(column.field().physicalType())) {
        add(chunk, "schema_mismatch", "the schema has no such " + chunk.physicalType() + " column");
      } else {
        counts(chunk, column.field(), group.numRows());
      }
    }
  }

  private void inBody(Chunk chunk, String what, @Nullable ByteRange range) {
    // The chunks of an empty row group have no pages, and some writers give them no offset.
    boolean nowhere = range == null || range.equals(new ByteRange(0, 0));
    if (!nowhere && !body(footer).contains(requireNonNull(range))) {
      String message = "%s at bytes %s, outside the file's body %s";
      add(chunk, "out_of_bounds", message.formatted(what, range, body(footer)));
    }
  }

  private void counts(Chunk chunk, Footer.Field field, long rows) {
    if (field.maxRepetitionLevel() == 0 ? chunk.numValues() != rows : chunk.numValues() < rows) {
      add(
          chunk,
          "value_count_mismatch",
          "%d values for %d rows".formatted(chunk.numValues(), rows));
    }
    Long nulls = chunk.statisticsOrNone().nullCount();
    long possible = field.maxDefinitionLevel() == 0 ? 0 : chunk.numValues();
    if (nulls != null && (nulls < 0 || nulls > possible)) {
      add(chunk, "bad_statistics", "%d nulls where at most %d can be".formatted(nulls, possible));
    }
    if (decoder.hasInvertedStatistics(chunk)) {
      add(chunk, "bad_statistics", "the minimum is above the maximum");
    }
  }

  private void overlaps() {
    List<Chunk> inOrder =
        footer
            .chunks()
            .filter(chunk -> chunk.range().length() > 0)
            .sorted(Comparator.comparingLong(chunk -> chunk.range().offset()))
            .toList();
    for (int i = 1; i < inOrder.size(); i++) {
      Chunk before = inOrder.get(i - 1);
      Chunk chunk = inOrder.get(i);
      if (chunk.range().offset() < before.range().end()) {
        add(
            chunk,
            "chunk_overlap",
            "bytes %s overlap %s of row group %d, at %s"
                .formatted(chunk.range(), before.column(), before.rowGroup(), before.range()));
      }
    }
  }

  private void add(Chunk chunk, String code, String message) {
    faults.add(ParquetFault.in(chunk, code, message));
  }
}
