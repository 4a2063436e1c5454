package dev.bergwatch.connectors.manifest;

import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.Columns;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Streams the entries of one manifest, with what they inherit from the list filled in.
 *
 * <p>Every method throws {@link LostFileException} if the manifest is gone, cut short, corrupt or
 * encrypted. Any other exception says nothing about the file, and reading it again may succeed.
 */
public final class ManifestReader implements AutoCloseable {
  private static final ParsedOnce<Optional<Schema>> TABLE_SCHEMAS =
      new ParsedOnce<>(ManifestReader::parseSchema);

  private final ListedManifest manifest;
  private final Storage storage;
  private final AvroFile file;
  private final EntryLayout layout;
  private final EntryDecoder decoder;
  private long entriesInBlocks;
  private long blockFirstRowId;

  private ManifestReader(ListedManifest manifest, Storage storage, AvroFile file) {
    this.manifest = manifest;
    this.storage = storage;
    this.file = file;
    this.layout = file.layout(EntryLayout.CACHE);
    this.decoder = new EntryDecoder(manifest, layout);
    this.blockFirstRowId = Objects.requireNonNullElse(manifest.firstRowId(), 0L);
  }

  public static ManifestReader open(Storage storage, ListedManifest manifest) {
    AvroFile file = AvroFile.open(storage, manifest.path());
    try {
      return new ManifestReader(manifest, storage, file);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** Moves {@link #entry()} to the next entry, and returns false after the last. */
  public boolean next() {
    while (!decoder.hasNext()) {
      Block block = nextBlock();
      if (block == null) {
        return false;
      }
      blockFirstRowId += decoder.inheritingRows();
      decoder.begin(block, entriesInBlocks - block.records);
    }
    try {
      decoder.next();
    } catch (IOException | RuntimeException e) {
      throw corrupt(e);
    }
    if (entry().rowIdInBlock != ManifestEntry.ABSENT) {
      entry().firstRowId = blockFirstRowId + entry().rowIdInBlock;
    }
    return true;
  }

  public ManifestEntry entry() {
    return decoder.entry();
  }

  /** In place of {@link #next}: shares all entries out among as many workers as are of use. */
  public void readInParallel(Supplier<BlockWorker> workers) {
    new ParallelBlocks(this, storage, workers, blockFirstRowId).run();
  }

  void beforeLargeBlock(Runnable action) {
    file.beforeLargeBlock(action);
  }

  /** An encoder for this manifest's entries, as of the given version and snapshot. */
  public FileJson json(TableMetadata version, long snapshotId, Masking masking) {
    String written = file.header("schema");
    Columns columns =
        Columns.of(version, masking)
            .writtenWith(written == null ? null : TABLE_SCHEMAS.get(written).orElse(null));
    PartitionSpec spec = version.specsById().get(manifest.specId());
    PartitionJson partition = new PartitionJson(spec, entry(), columns, masking);
    return new FileJson(snapshotId, manifest.specId(), partition, columns, masking);
  }

  @Override
  public void close() {
    file.close();
  }

  /** Null after the last. */
  @Nullable Block nextBlock() {
    Block block = file.next();
    if (block == null) {
      checkWhole();
    } else if (block.records == 0 && block.length > 0) {
      throw corrupt(new IOException("a block is longer than its entries"));
    } else {
      entriesInBlocks += block.records;
    }
    return block;
  }

  /** How many entries the blocks that were handed out claim. */
  long entriesInBlocks() {
    return entriesInBlocks;
  }

  EntryDecoder newDecoder() {
    return new EntryDecoder(manifest, layout);
  }

  LostFileException corrupt(Exception cause) {
    return file.corrupt(cause);
  }

  /**
   * A file that is cut between two blocks is valid Avro. Some writers list a wrong length and some
   * wrong counts, so it takes both to call it cut.
   */
  private void checkWhole() {
    long live = manifest.claimedLiveFiles();
    long claimed = live + Objects.requireNonNullElse(manifest.deletedFiles(), 0);
    if (file.input().position() < manifest.length() && (live < 0 || entriesInBlocks < claimed)) {
      throw file.input().truncated();
    }
  }

  private static Optional<Schema> parseSchema(String json) {
    try {
      Schema schema = SchemaParser.fromJson(json);
      // Builds the lazy index before other threads can see the schema.
      schema.findField(0);
      return Optional.of(schema);
    } catch (RuntimeException invalid) {
      // The table's schemas serve in all but rare cases.
      return Optional.empty();
    }
  }
}
