package dev.bergwatch.analysis.footers;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.parquet.Chunk;
import dev.bergwatch.connectors.parquet.Footer;
import dev.bergwatch.connectors.parquet.ParquetFault;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.FileInspection;
import java.util.ArrayList;
import java.util.List;

/** Holds a file's footer against what its manifest claims. */
final class Inspections {
  private static final int MAX_ROW_GROUPS = 100;
  private static final int MAX_FAULTS = 20;
  private static final int MAX_TEXT = 300;

  private Inspections() {}

  static FileInspection of(FileInfo file, Footer footer, List<ParquetFault> faults) {
    List<FileInspection.Finding> findings = new ArrayList<>();
    if (footer.numRows() != file.recordCount()) {
      findings.add(mismatch("record_count_mismatch", "rows", file.recordCount(), footer.numRows()));
    }
    if (footer.sizeBytes() != file.sizeBytes()) {
      findings.add(mismatch("size_mismatch", "bytes", file.sizeBytes(), footer.sizeBytes()));
    }
    faults.stream().limit(MAX_FAULTS).map(Inspections::finding).forEach(findings::add);
    return new FileInspection(
        file.snapshotId(),
        file.path(),
        file.recordCount(),
        file.sizeBytes(),
        footer.sizeBytes(),
        footer.numRows(),
        footer.rowGroups().size(),
        footer.createdBy() == null ? null : Text.shorten(footer.createdBy(), MAX_TEXT),
        footer.codecs(),
        footer.rowGroups().stream()
            .limit(MAX_ROW_GROUPS)
            .map(
                group ->
                    new FileInspection.RowGroup(
                        group.numRows(), group.compressedBytes(), group.uncompressedBytes()))
            .toList(),
        new FileInspection.Indexes(
            footer.chunks().count(),
            footer.chunks().filter(Chunk::hasDictionary).count(),
            footer.chunks().filter(chunk -> chunk.columnIndex() != null).count(),
            footer.chunks().filter(chunk -> chunk.offsetIndex() != null).count(),
            footer.chunks().filter(chunk -> chunk.bloomFilter() != null).count()),
        findings);
  }

  static FileInspection withoutFooter(FileInfo file, ParquetFault why) {
    return new FileInspection(
        file.snapshotId(),
        file.path(),
        file.recordCount(),
        file.sizeBytes(),
        null,
        null,
        null,
        null,
        List.of(),
        List.of(),
        null,
        List.of(finding(why)));
  }

  private static FileInspection.Finding finding(ParquetFault fault) {
    return new FileInspection.Finding(fault.code(), Text.shorten(fault.describe(), MAX_TEXT));
  }

  private static FileInspection.Finding mismatch(
      String code, String unit, long claimed, long found) {
    return new FileInspection.Finding(
        code, "the manifest says %d %s, the file has %d".formatted(claimed, unit, found));
  }
}
