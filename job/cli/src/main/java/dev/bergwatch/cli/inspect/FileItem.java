package dev.bergwatch.cli.inspect;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.Row;
import dev.bergwatch.connectors.manifest.FileJson;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestEntry;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.FileInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file, with the manifest entry that lists it.
 *
 * @param entrySnapshotId the snapshot that added the file or, if its status is deleted, removed it
 */
record FileItem(
    @JsonUnwrapped FileInfo file,
    String manifest,
    ManifestEntry.Status status,
    @Nullable String entrySnapshotId) {

  static FileItem of(ListedManifest manifest, ManifestEntry entry, FileJson json) {
    return new FileItem(
        json.info(entry),
        manifest.path(),
        entry.status(),
        EventJson.snapshotId(entry.snapshotId()));
  }

  void fill(Row row, List<String> bounded, int otherwise) {
    row.left("PARTITION", file.partition().isEmpty() ? null : Text.pairs(file.partition(), " "))
        .left("CONTENT", file.content())
        .number("ROWS", file.recordCount())
        .size("SIZE", file.sizeBytes())
        .left("BOUNDS", boundsText(bounded, otherwise))
        .left("FILE", file.path());
  }

  void fillAsEntry(Row row, List<String> bounded) {
    row.left("STATUS", Text.words(status))
        .left("SNAPSHOT", entrySnapshotId)
        .right("DATA SEQ", file.dataSequenceNumber())
        .right("FILE SEQ", file.fileSequenceNumber());
    fill(row, bounded, 1);
  }

  /** Of the named columns or, if none is named, of the first few that have any. */
  private @Nullable String boundsText(List<String> names, int otherwise) {
    List<String> bounds = new ArrayList<>();
    for (FileInfo.Column column : file.columns()) {
      String name = Objects.requireNonNullElse(column.name(), "#" + column.id());
      String range =
          BoundsText.text(column.lower(), column.lowerHex(), column.upper(), column.upperHex());
      if (!range.isEmpty() && (names.isEmpty() || names.contains(name))) {
        bounds.add(name + "=" + range);
      }
    }
    if (names.isEmpty() && bounds.size() > otherwise) {
      String first = String.join("  ", bounds.subList(0, otherwise));
      return first + "  (+" + (bounds.size() - otherwise) + " more)";
    }
    return bounds.isEmpty() ? null : String.join("  ", bounds);
  }
}
