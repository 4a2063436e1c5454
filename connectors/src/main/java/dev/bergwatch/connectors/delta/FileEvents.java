package dev.bergwatch.connectors.delta;

import dev.bergwatch.connectors.manifest.FileJson;
import dev.bergwatch.connectors.manifest.ManifestEntry;
import dev.bergwatch.connectors.manifest.ManifestInfos;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventTemplate;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.ManifestInfo;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Turns chosen entries of manifests into the file events of one snapshot. */
final class FileEvents {

  /** Sees each chosen entry, with the encoder of its manifest. */
  interface Visitor {
    void visit(int specId, FileJson json, ManifestEntry file);
  }

  private final Storage storage;
  private final Masking masking;
  private final TableMetadata version;
  private final long snapshotId;

  FileEvents(Storage storage, Masking masking, TableMetadata version, long snapshotId) {
    this.storage = storage;
    this.masking = masking;
    this.version = version;
    this.snapshotId = snapshotId;
  }

  Masking masking() {
    return masking;
  }

  void sendManifests(List<ManifestSelection> manifests, EventScope scope, Consumer<Event> out) {
    ManifestInfos infos = new ManifestInfos(version, snapshotId, masking);
    for (ManifestSelection each : manifests) {
      ManifestInfo info = infos.describe(each.manifest());
      out.accept(scope.event(EventType.MANIFEST_ADDED, info, snapshotId, info.path(), each.copy()));
    }
  }

  void sendFiles(
      List<ManifestSelection> selections,
      EventType type,
      EventScope scope,
      Consumer<Event> out,
      FileWorker.Sums sums) {
    if (!selections.isEmpty()) {
      EventTemplate template = scope.template(type);
      read(
          selections,
          each -> new FileWorker.Encoding(template, each.id(scope, type, snapshotId), out),
          sums);
    }
  }

  void sum(List<ManifestSelection> selections, FileWorker.Sums sums) {
    read(selections, each -> null, sums);
  }

  /** On this thread alone. */
  void scan(List<ManifestSelection> selections, Visitor visitor) {
    ManifestScan.each(
        storage,
        selections,
        (selection, reader) -> {
          FileJson json = reader.json(version, snapshotId, masking);
          while (reader.next()) {
            if (selection.includes().test(reader.entry())) {
              visitor.visit(selection.manifest().specId(), json, reader.entry());
            }
          }
        });
  }

  private void read(
      List<ManifestSelection> selections,
      Function<ManifestSelection, FileWorker.@Nullable Encoding> encodings,
      FileWorker.Sums sums) {
    ManifestScan.each(
        storage,
        selections,
        (selection, reader) -> {
          FileWorker.Encoding encoding = encodings.apply(selection);
          reader.readInParallel(
              () ->
                  new FileWorker(
                      selection, reader.json(version, snapshotId, masking), encoding, sums));
        });
  }
}
