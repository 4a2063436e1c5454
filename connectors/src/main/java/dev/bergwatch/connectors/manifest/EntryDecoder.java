package dev.bergwatch.connectors.manifest;

import java.io.IOException;

/** Decodes the entries of a manifest's blocks, one block at a time, into one reused entry. */
final class EntryDecoder {
  private final ListedManifest manifest;
  private final EntryLayout layout;
  private final ManifestEntry entry;
  private Block block = new Block(new byte[0], 0, 0);
  private long left;
  private long inheritingRows;

  EntryDecoder(ListedManifest manifest, EntryLayout layout) {
    this.manifest = manifest;
    this.layout = layout;
    this.entry = new ManifestEntry(layout.partition());
  }

  ManifestEntry entry() {
    return entry;
  }

  /**
   * @param firstPosition how many entries the blocks before it have
   */
  void begin(Block next, long firstPosition) {
    block = next;
    left = next.records;
    inheritingRows = 0;
    entry.position = firstPosition - 1;
  }

  boolean hasNext() {
    return left > 0;
  }

  /** Moves to the next entry, which has all that it inherits except its first row id. */
  void next() throws IOException {
    if (left == block.records) {
      block.fixedHasLength = layout.hasFixedPartition() && decodesWithLengths();
    }
    layout.read(block, entry);
    if (--left == 0 && block.remaining() != 0) {
      throw new IOException("a block is longer than its entries");
    }
    entry.position++;
    inherit();
  }

  /** The rows, so far in this block, of the files that take their row ids from the manifest's. */
  long inheritingRows() {
    return inheritingRows;
  }

  /**
   * Iceberg's Java puts a length before a {@code fixed} partition value, other writers follow Avro,
   * and nothing in the file tells which (apache/iceberg#17501). Only one reading ends exactly at
   * the block's end.
   */
  private boolean decodesWithLengths() {
    block.fixedHasLength = true;
    ManifestEntry scratch = new ManifestEntry(layout.partition());
    try {
      for (long i = 0; i < block.records; i++) {
        layout.read(block, scratch);
      }
      return block.remaining() == 0;
    } catch (IOException | RuntimeException otherForm) {
      return false;
    } finally {
      block.rewind();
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
    if (manifest.firstRowId() != null
        && entry.firstRowId == ManifestEntry.ABSENT
        && entry.live()
        && !entry.holdsDeletes()) {
      entry.rowIdInBlock = inheritingRows;
      inheritingRows += entry.recordCount;
    }
  }
}
