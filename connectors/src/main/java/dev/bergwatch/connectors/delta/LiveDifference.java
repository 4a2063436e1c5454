package dev.bergwatch.connectors.delta;

import dev.bergwatch.connectors.manifest.ManifestReader;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The live files of the manifests that a snapshot gained, less those of the manifests that it lost,
 * and the reverse. A path that is listed twice counts twice.
 *
 * <p>The lost manifests are read once, in rounds of at most {@code maxKeys} files; each round is
 * struck off against the gained manifests. What remains is one bit for each entry.
 */
final class LiveDifference {
  /** 40 MB of keys. */
  static final int MAX_KEYS = 1 << 21;

  private final Storage storage;
  private final int maxKeys;
  private final Side gained;
  private final Side lost;
  private final FileKeys round = new FileKeys();

  /** The entries of the lost manifests that are in this round. */
  private final BitSet inRound = new BitSet();

  private int roundStart;

  /** The cause when one of the snapshot's own manifests is lost, which no other base can mend. */
  static final class OwnManifestLost extends RuntimeException {
    private static final long serialVersionUID = 1;

    final LostFileException lost;

    OwnManifestLost(LostFileException lost) {
      super(lost);
      this.lost = lost;
    }
  }

  LiveDifference(
      Storage storage, List<ManifestSelection> gained, List<ManifestSelection> lost, int maxKeys) {
    this.storage = storage;
    this.maxKeys = maxKeys;
    this.gained = new Side(gained);
    this.lost = new Side(lost);
  }

  /** Reads the manifests. A lost file of the base is thrown as it is. */
  void compute() {
    // Some writers claim no counts, or too few. A manifest's size gives an estimate too.
    long files =
        lost.manifests.stream()
            .map(ManifestSelection::manifest)
            .mapToLong(each -> Math.max(each.claimedLiveFiles(), each.length() / 64))
            .sum();
    long bytes = Math.min(files, maxKeys) * FileKeys.BYTES_PER_FILE;
    storage.memory().reserve(bytes);
    try {
      ManifestScan.each(storage, lost.manifests, (selection, reader) -> gather(reader));
      strikeOff();
    } finally {
      storage.memory().release(bytes);
    }
  }

  List<ManifestSelection> added() {
    return gained.starts.isEmpty() ? gained.manifests : gained.unmatched();
  }

  List<ManifestSelection> removed() {
    return lost.unmatched();
  }

  private void gather(ManifestReader reader) {
    lost.starts.add(lost.entries);
    while (reader.next()) {
      if (reader.entry().live()) {
        if (round.size() == maxKeys) {
          strikeOff();
        }
        round.add(reader.entry());
        inRound.set(lost.entries - roundStart);
      }
      lost.entries = Math.incrementExact(lost.entries);
    }
  }

  private void strikeOff() {
    if (round.size() == 0) {
      return;
    }
    round.index();
    BitSet taken = new BitSet();
    boolean first = gained.starts.isEmpty();
    gained.entries = 0;
    try {
      ManifestScan.each(storage, gained.manifests, (each, reader) -> match(reader, first, taken));
    } catch (LostFileException e) {
      throw new OwnManifestLost(e);
    }
    int key = 0;
    for (int at = inRound.nextSetBit(0); at >= 0; at = inRound.nextSetBit(at + 1)) {
      lost.unmatched.set(roundStart + at, !taken.get(key++));
    }
    round.clear();
    inRound.clear();
    roundStart = lost.entries;
  }

  private void match(ManifestReader reader, boolean firstRound, BitSet taken) {
    if (firstRound) {
      gained.starts.add(gained.entries);
    }
    while (reader.next()) {
      if (firstRound ? reader.entry().live() : gained.unmatched.get(gained.entries)) {
        int key = round.take(reader.entry());
        gained.unmatched.set(gained.entries, key < 0);
        if (key >= 0) {
          taken.set(key);
        }
      }
      gained.entries = Math.incrementExact(gained.entries);
    }
  }

  /** Manifests whose entries are numbered through, from the first manifest to the last. */
  private static final class Side {
    final List<ManifestSelection> manifests;
    final List<Integer> starts = new ArrayList<>();
    final BitSet unmatched = new BitSet();
    int entries;

    Side(List<ManifestSelection> manifests) {
      this.manifests = manifests;
    }

    /** Leaves out the manifests with nothing to report, so that they are not read again. */
    List<ManifestSelection> unmatched() {
      List<ManifestSelection> selections = new ArrayList<>();
      for (int i = 0; i < starts.size(); i++) {
        BitSet own =
            unmatched.get(starts.get(i), i + 1 < starts.size() ? starts.get(i + 1) : entries);
        if (!own.isEmpty()) {
          selections.add(manifests.get(i).only(entry -> own.get((int) entry.position())));
        }
      }
      return selections;
    }
  }
}
