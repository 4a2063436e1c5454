package dev.bergwatch.connectors.manifest;

import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.Columns;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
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
  private final AvroFile file;
  private final EntryLayout layout;
  private final ManifestEntry entry;
  private @Nullable Block block;
  private long leftInBlock;
  private long nextRowId;

  private ManifestReader(ListedManifest manifest, AvroFile file) {
    this.manifest = manifest;
    this.file = file;
    this.layout = file.layout(EntryLayout.CACHE);
    this.entry = new ManifestEntry(layout.partition());
    this.nextRowId = Objects.requireNonNullElse(manifest.firstRowId(), ManifestEntry.ABSENT);
  }

  public static ManifestReader open(Storage storage, ListedManifest manifest) {
    AvroFile file = AvroFile.open(storage, manifest.path());
    try {
      return new ManifestReader(manifest, file);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** Moves {@link #entry()} to the next entry, and returns false after the last. */
  public boolean next() {
    while (block == null || leftInBlock == 0) {
      block = file.next();
      if (block == null) {
        checkWhole();
        return false;
      }
      if (block.records == 0 && block.length > 0) {
        throw file.corrupt(new IOException("a block is longer than its entries"));
      }
      leftInBlock = block.records;
      block.fixedHasLength = layout.hasFixedPartition() && decodesWithLengths(block);
    }
    try {
      layout.read(block, entry);
      if (--leftInBlock == 0 && block.remaining() != 0) {
        throw new IOException("a block is longer than its entries");
      }
    } catch (IOException | RuntimeException e) {
      throw file.corrupt(e);
    }
    entry.position++;
    inherit();
    return true;
  }

  public ManifestEntry entry() {
    return entry;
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
    PartitionJson partition = new PartitionJson(spec, entry, columns, masking);
    return new FileJson(snapshotId, manifest.specId(), partition, columns, masking);
  }

  @Override
  public void close() {
    file.close();
  }

  /**
   * Iceberg's Java puts a length before a {@code fixed} partition value, other writers follow Avro,
   * and nothing in the file tells which (apache/iceberg#17501). Only one reading ends exactly at
   * the block's end.
   */
  private boolean decodesWithLengths(Block trial) {
    trial.fixedHasLength = true;
    ManifestEntry scratch = new ManifestEntry(layout.partition());
    try {
      for (long i = 0; i < trial.records; i++) {
        layout.read(trial, scratch);
      }
      return trial.remaining() == 0;
    } catch (IOException | RuntimeException otherForm) {
      return false;
    } finally {
      trial.rewind();
    }
  }

  private void inherit() {
    if (entry.snapshotId == ManifestEntry.ABSENT && manifest.addedSnapshotId() != null) {
      entry.snapshotId = manifest.addedSnapshotId();
    }
    if (manifest.sequenceNumber() == 0 || entry.status() == ManifestEntry.Status.ADDED) {
      if (entry.dataSequenceNumber == ManifestEntry.ABSENT) {
        entry.dataSequenceNumber = manifest.sequenceNumber();
      }
      if (entry.fileSequenceNumber == ManifestEntry.ABSENT) {
        entry.fileSequenceNumber = manifest.sequenceNumber();
      }
    }
    if (nextRowId != ManifestEntry.ABSENT
        && entry.firstRowId == ManifestEntry.ABSENT
        && entry.live()
        && !entry.holdsDeletes()) {
      entry.firstRowId = nextRowId;
      nextRowId += entry.recordCount;
    }
  }

  /**
   * A file that is cut between two blocks is valid Avro. Some writers list a wrong length and some
   * wrong counts, so it takes both to call it cut.
   */
  private void checkWhole() {
    long live = manifest.claimedLiveFiles();
    long claimed = live + Objects.requireNonNullElse(manifest.deletedFiles(), 0);
    if (file.input().position() < manifest.length() && (live < 0 || entry.position + 1 < claimed)) {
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
