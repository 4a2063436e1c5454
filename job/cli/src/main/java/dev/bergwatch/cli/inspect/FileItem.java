package dev.bergwatch.cli.inspect;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bergwatch.connectors.manifest.FileJson;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestEntry;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.FileInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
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

  @Nullable String partitionText() {
    return file.partition().isEmpty()
        ? null
        : file.partition().entrySet().stream()
            .map(Object::toString)
            .collect(Collectors.joining(" "));
  }

  /** Of the named columns or, if none is named, of the first few that have any. */
  @Nullable String boundsText(List<String> names, int otherwise) {
    List<String> bounds = new ArrayList<>();
    for (FileInfo.Column column : file.columns()) {
      String name = Objects.requireNonNullElse(column.name(), "#" + column.id());
      String range =
          Ranges.text(column.lower(), column.lowerHex(), column.upper(), column.upperHex());
      if (!range.isEmpty() && (names.isEmpty() || names.contains(name))) {
        bounds.add(name + "=" + range);
      }
    }
    if (names.isEmpty() && bounds.size() > otherwise) {
      return String.join("  ", bounds.subList(0, otherwise))
          + "  (+"
          + (bounds.size() - otherwise)
          + " more)";
    }
    return bounds.isEmpty() ? null : String.join("  ", bounds);
  }
}
