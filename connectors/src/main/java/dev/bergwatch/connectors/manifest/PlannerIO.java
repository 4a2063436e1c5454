package dev.bergwatch.connectors.manifest;

import dev.bergwatch.connectors.storage.ReadOnlyFileIO;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.Columns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.InputFile;

/** Answers a planner's request for a manifest with a {@link SlimManifest}. Thread-safe. */
@SuppressWarnings("serial") // Never shipped to another process.
final class PlannerIO implements ReadOnlyFileIO {
  private final Storage storage;
  private final Columns columns;

  /**
   * The columns whose statistics a plan can depend on: partition sources, for its filter, and what
   * ties a delete file to data files. Planners read the delete manifests first, which add to these.
   */
  private final Set<Integer> compared = ConcurrentHashMap.newKeySet();

  /** Several manifests are read at once, and the heap has room for one block at the limit. */
  private final ReentrantLock largeBlocks = new ReentrantLock();

  PlannerIO(TableMetadata metadata, Storage storage) {

    this.storage = storage;
    this.columns = Columns.of(metadata, Masking.DEFAULT);
    compared.add(MetadataColumns.DELETE_FILE_PATH.fieldId());
    metadata.spec().fields().forEach(field -> compared.add(field.sourceId()));
  }

  @Override
  public InputFile newInputFile(String path) {
    return storage.inputFile(path);
  }

  @Override
  public InputFile newInputFile(ManifestFile file) {
    PlannerManifest manifest = (PlannerManifest) file;
    try (ManifestReader reader = ManifestReader.open(storage, manifest.listed())) {
      reader.beforeLargeBlock(this::awaitRoom);
      return new SlimManifest(manifest, reader.entry(), columns, compared).write(reader);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (largeBlocks.isHeldByCurrentThread()) {
        largeBlocks.unlock();
      }
    }
  }

  private void awaitRoom() {
    if (!largeBlocks.isHeldByCurrentThread()) {
      largeBlocks.lock();
    }
  }
}
