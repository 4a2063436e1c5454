package dev.bergwatch.connectors.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.event.EventJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.jspecify.annotations.Nullable;

/**
 * Reads the manifests of snapshots, for one thread.
 *
 * <p>Each list repeats nearly all of the one before it, in the same order. So the last list is kept
 * with its encoded entries, and an entry whose bytes come next is taken over undecoded.
 */
public final class ManifestLists {
  static final int MAX_MANIFESTS = 250_000;
  private static final long MAX_INFLATED_BYTES = 64L << 20;

  /** A Java writer ends a block with the entry that takes it past this size. */
  private static final int FULL_BLOCK = 64_000;

  private static final int LONG_ENTRY = 4_096;

  private final Storage storage;
  private Parsed last = new Parsed("", null);

  /** The list before that, which is wanted again when a snapshot's totals are compared. */
  private Map<String, List<ListedManifest>> earlier = Map.of();

  public ManifestLists(Storage storage) {
    this.storage = storage;
  }

  /**
   * The snapshot's manifests, from its list or, in early format 1, from the metadata itself.
   *
   * @throws LostFileException if the list is gone, cut short or corrupt
   */
  public List<ListedManifest> of(Snapshot snapshot) {
    String location = snapshot.manifestListLocation();
    return location == null ? embedded(snapshot) : read(location, claimedFiles(snapshot));
  }

  /** The same, for a snapshot of which only the list's location is known. */
  public List<ListedManifest> at(String location) {
    return read(location, 0);
  }

  /** The manifests in a list that has been fetched already. Safe for any thread. */
  public static List<ListedManifest> parse(Storage storage, String location, byte[] content) {
    try (AvroFile file = AvroFile.of(storage, location, new ByteArrayInputStream(content))) {
      return parse(file, location, new Parsed("", null)).manifests;
    }
  }

  private List<ListedManifest> read(String location, long claimedFiles) {
    if (location.isEmpty()) {
      throw LostFileException.corrupt("The manifest list", "the snapshot names none", null);
    }
    List<ListedManifest> known = earlier.get(location);
    if (known != null) {
      return Collections.unmodifiableList(known);
    }
    if (!location.equals(last.location)) {
      try (AvroFile file = AvroFile.open(storage, location)) {
        Parsed list = parse(file, location, last);
        if (list.mayBeCut() && list.listsFewerThan(claimedFiles)) {
          throw file.input().truncated();
        }
        earlier = Map.of(last.location, last.manifests);
        last = list;
      }
    }
    return Collections.unmodifiableList(last.manifests);
  }

  private static Parsed parse(AvroFile file, String location, Parsed previous) {
    ListLayout layout = file.layout(ListLayout.CACHE);
    Parsed list = new Parsed(location, layout);
    int expected = layout.equals(previous.layout) ? 0 : previous.manifests.size();
    for (Block block = file.next(); block != null; block = file.next()) {
      list.lastBlock = block.length;
      list.inflatedBytes += block.length;
      if (list.inflatedBytes > MAX_INFLATED_BYTES
          || block.records > MAX_MANIFESTS - list.manifests.size()) {
        throw file.input().corrupt("it is over the limit of 250,000 manifests and 64 MB", null);
      }
      try {
        for (long i = 0; i < block.records; i++) {
          expected = list.add(block, layout, previous, expected);
        }
        if (block.remaining() != 0) {
          throw new IOException("a block is longer than its entries");
        }
      } catch (IOException | RuntimeException e) {
        throw file.corrupt(e);
      }
    }
    return list;
  }

  /** Such a snapshot names only paths; a manifest's own header has its spec. */
  private List<ListedManifest> embedded(Snapshot snapshot) {
    Map<String, ListedManifest> known = new HashMap<>();
    last.manifests.forEach(manifest -> known.put(manifest.path(), manifest));
    Parsed list = new Parsed("", null);
    for (JsonNode path : EventJson.tree(SnapshotParser.toJson(snapshot)).path("manifests")) {
      list.manifests.add(known.computeIfAbsent(path.asText(), this::describe));
    }
    last = list;
    return Collections.unmodifiableList(list.manifests);
  }

  private ListedManifest describe(String path) {
    try (AvroFile file = AvroFile.open(storage, path)) {
      String spec = file.header("partition-spec-id");
      int specId = spec != null && spec.matches("\\d{1,9}") ? Integer.parseInt(spec) : 0;
      long length = storage.inputFile(path).getLength();
      return new ListedManifest(
          path, length, specId, false, 0, 0, null, null, null, null, null, null, null, null,
          List.of());
    }
  }

  private static long claimedFiles(Snapshot snapshot) {
    Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
    return Stream.of("total-data-files", "total-delete-files")
        .map(summary::get)
        .filter(count -> count != null && count.matches("\\d{1,18}"))
        .mapToLong(Long::parseLong)
        .sum();
  }

  private static final class Parsed {
    /** How far to look for the place in the previous list after manifests have left it. */
    private static final int SEARCH_AHEAD = 64;

    final String location;
    final @Nullable ListLayout layout;
    final List<ListedManifest> manifests = new ArrayList<>();
    final List<byte[]> encoded = new ArrayList<>();
    long inflatedBytes;
    int lastBlock;

    Parsed(String location, @Nullable ListLayout layout) {
      this.location = location;
      this.layout = layout;
    }

    /** Adds the block's next entry, and returns which of the previous list's should follow it. */
    int add(Block block, ListLayout reader, Parsed previous, int expected) throws IOException {
      int end = Math.min(previous.encoded.size(), expected + SEARCH_AHEAD);
      for (int at = expected; at < end; at++) {
        if (block.skipIfNext(previous.encoded.get(at))) {
          manifests.add(previous.manifests.get(at));
          encoded.add(previous.encoded.get(at));
          return at + 1;
        }
      }
      int before = block.remaining();
      manifests.add(reader.read(block));
      encoded.add(block.readSince(before));
      return expected;
    }

    /**
     * Nothing records a list's length, and one that is cut between two blocks is valid Avro. It
     * then has no block, or ends in a full one; only then is the summary, a mere hint, consulted.
     */
    boolean mayBeCut() {
      return inflatedBytes == 0 || (lastBlock >= FULL_BLOCK && lastBlock < FULL_BLOCK + LONG_ENTRY);
    }

    boolean listsFewerThan(long files) {
      return manifests.stream().allMatch(manifest -> manifest.claimedLiveFiles() >= 0)
          && manifests.stream().mapToLong(ListedManifest::claimedLiveFiles).sum() < files;
    }
  }
}
