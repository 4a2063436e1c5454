package dev.bergwatch.connectors.delta;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.manifest.FileJson;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestEntry;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.value.TextBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Counts the records that a reader of a snapshot gets, from all of its manifests. Position deletes
 * count only while their data file is live: a compaction leaves many that are not.
 */
public final class LiveRecords {
  /** About 80 MB. The deletes of any further data file are taken to apply. */
  private static final int MAX_DELETED_FILES = 1 << 20;

  private static final long BYTES_PER_DELETED_FILE = 80;

  /** By a hash of the data file's path. A vector replaces the file's position deletes. */
  private final Map<Long, Long> vectors = new HashMap<>();

  private final Map<Long, Long> positions = new HashMap<>();

  /** Position deletes that name no single file, by partition. */
  private final Map<String, PartitionDeletes> partitions = new HashMap<>();

  private final TextBuffer text = new TextBuffer();
  private long records;
  private long equalityDeletes;

  private LiveRecords() {}

  static LiveRecords count(FileEvents files, Storage storage, List<ListedManifest> manifests) {
    Map<Boolean, List<ListedManifest>> byContent =
        manifests.stream().collect(Collectors.partitioningBy(ListedManifest::holdsDeletes));
    List<ListedManifest> deletes = requireNonNull(byContent.get(true));
    long deleteFiles =
        deletes.stream().mapToLong(each -> Math.max(0, each.claimedLiveFiles())).sum();
    long bytes = Math.min(deleteFiles, MAX_DELETED_FILES) * BYTES_PER_DELETED_FILE;
    LiveRecords live = new LiveRecords();
    storage.memory().reserve(bytes);
    try {
      files.scan(ManifestSelection.live(deletes), live::addDeletes);
      files.scan(ManifestSelection.live(requireNonNull(byContent.get(false))), live::addData);
    } finally {
      storage.memory().release(bytes);
    }
    live.partitions.values().forEach(partition -> live.records -= partition.deleted());
    return live;
  }

  /** Before equality deletes, which metadata cannot match to records. */
  public long records() {
    return Math.max(0, records);
  }

  public long equalityDeletes() {
    return equalityDeletes;
  }

  private void addDeletes(int specId, FileJson json, ManifestEntry file) {
    String target = file.referencedDataFile();
    if (file.holdsEqualityDeletes()) {
      equalityDeletes += file.recordCount();
    } else if (vectors.size() + positions.size() + partitions.size() >= MAX_DELETED_FILES) {
      records -= file.recordCount();
    } else if (target != null) {
      (file.isDeletionVector() ? vectors : positions)
          .merge(hash(target), file.recordCount(), Long::sum);
    } else {
      partitions
          .computeIfAbsent(partitionOf(specId, json, file), key -> new PartitionDeletes())
          .bySequenceNumber
          .merge(sequenceNumberOf(file), file.recordCount(), Long::sum);
    }
  }

  private void addData(int specId, FileJson json, ManifestEntry file) {
    Long path = vectors.isEmpty() && positions.isEmpty() ? 0 : hash(file.path());
    long left =
        Math.max(
            0, file.recordCount() - vectors.getOrDefault(path, positions.getOrDefault(path, 0L)));
    records += left;
    PartitionDeletes partition =
        partitions.isEmpty() ? null : partitions.get(partitionOf(specId, json, file));
    if (partition != null && !vectors.containsKey(path)) {
      partition.addData(sequenceNumberOf(file), left);
    }
  }

  private String partitionOf(int specId, FileJson json, ManifestEntry file) {
    text.truncate(0);
    json.writePartition(file, text.number(specId));
    return text.toString();
  }

  private static long sequenceNumberOf(ManifestEntry file) {
    return Objects.requireNonNullElse(file.fileSequenceNumber(), 0L);
  }

  private static long hash(String path) {
    return Fingerprint.of(path).high();
  }

  /** A position delete can name only a file that was committed no later than itself. */
  private static final class PartitionDeletes {
    final NavigableMap<Long, Long> bySequenceNumber = new TreeMap<>();
    long oldestData = Long.MAX_VALUE;
    long olderRecords;

    void addData(long sequenceNumber, long count) {
      if (sequenceNumber <= bySequenceNumber.lastKey()) {
        oldestData = Math.min(oldestData, sequenceNumber);
        olderRecords += count;
      }
    }

    long deleted() {
      return Math.min(
          olderRecords,
          bySequenceNumber.tailMap(oldestData).values().stream().mapToLong(Long::longValue).sum());
    }
  }
}
