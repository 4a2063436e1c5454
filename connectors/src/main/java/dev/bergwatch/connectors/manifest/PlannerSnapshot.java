package dev.bergwatch.connectors.manifest;

import dev.bergwatch.connectors.storage.Storage;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** A snapshot whose manifests {@link ManifestLists} reads, once and only if asked. */
@SuppressWarnings("serial") // Never shipped to another process.
final class PlannerSnapshot implements Snapshot {
  private final Snapshot snapshot;
  private final TableMetadata metadata;
  private final Storage storage;
  private @Nullable List<ManifestFile> manifests;

  PlannerSnapshot(Snapshot snapshot, TableMetadata metadata, Storage storage) {
    this.snapshot = snapshot;
    this.metadata = metadata;
    this.storage = storage;
  }

  @Override
  public synchronized List<ManifestFile> allManifests(FileIO io) {
    if (manifests == null) {
      manifests =
          new ManifestLists(storage)
              .of(snapshot).stream()
                  .<ManifestFile>map(
                      listed -> new PlannerManifest(listed, metadata.spec(listed.specId())))
                  .toList();
    }
    return manifests;
  }

  @Override
  public List<ManifestFile> dataManifests(FileIO io) {
    return allManifests(io).stream()
        .filter(each -> each.content() == ManifestContent.DATA)
        .toList();
  }

  @Override
  public List<ManifestFile> deleteManifests(FileIO io) {
    return allManifests(io).stream()
        .filter(each -> each.content() != ManifestContent.DATA)
        .toList();
  }

  @Override
  public long sequenceNumber() {
    return snapshot.sequenceNumber();
  }

  @Override
  public long snapshotId() {
    return snapshot.snapshotId();
  }

  @Override
  public Long parentId() {
    return snapshot.parentId();
  }

  @Override
  public long timestampMillis() {
    return snapshot.timestampMillis();
  }

  @Override
  public String operation() {
    return snapshot.operation();
  }

  @Override
  public Map<String, String> summary() {
    return snapshot.summary();
  }

  @Override
  public String manifestListLocation() {
    return snapshot.manifestListLocation();
  }

  @Override
  public Integer schemaId() {
    return snapshot.schemaId();
  }

  @Deprecated
  @Override
  public Iterable<DataFile> addedDataFiles(FileIO io) {
    throw new UnsupportedOperationException("Planners see only live files");
  }

  @Deprecated
  @Override
  public Iterable<DataFile> removedDataFiles(FileIO io) {
    throw new UnsupportedOperationException("Planners see only live files");
  }
}
