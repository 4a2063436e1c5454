package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.source.split.TableSummary;
import dev.bergwatch.model.event.Fingerprint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Finds the tables of one catalog that a hint is about. Several may share a name or a folder. It
 * holds hashes, since a false match costs just a poll.
 */
final class HintIndex {
  /** Of hints that matched no table, for one that is about to be assigned or renamed. */
  private static final int MAX_UNMATCHED_KEYS = 10_000;

  private static final int MAX_UNMATCHED_PER_KEY = 8;

  private final boolean byNameOnly;
  private final Map<Long, List<TableSplitState>> byKey = new HashMap<>();
  private final IdentityHashMap<TableSplitState, long[]> keys = new IdentityHashMap<>();
  private final Map<Long, List<Hint>> unmatched = new LinkedHashMap<>();

  HintIndex(boolean byNameOnly) {
    this.byNameOnly = byNameOnly;
  }

  List<TableSplitState> find(Hint hint) {
    return byKey.getOrDefault(keyOf(hint), List.of());
  }

  void keepUnmatched(Hint hint) {
    List<Hint> kept = unmatched.computeIfAbsent(keyOf(hint), key -> new ArrayList<>(1));
    if (kept.size() < MAX_UNMATCHED_PER_KEY) {
      kept.add(hint);
    }
    if (unmatched.size() > MAX_UNMATCHED_KEYS) {
      unmatched.remove(unmatched.keySet().iterator().next());
    }
  }

  /** Files the table under what it is known by now. Returns the hints that were kept for it. */
  List<Hint> update(TableSplitState table) {
    long[] present = keysOf(table.summary());
    if (Arrays.equals(present, keys.get(table))) {
      return List.of();
    }
    remove(table);
    keys.put(table, present);
    List<Hint> waiting = new ArrayList<>();
    for (long key : present) {
      byKey.merge(
          key, List.of(table), (old, one) -> Stream.concat(old.stream(), one.stream()).toList());
      waiting.addAll(Objects.requireNonNullElse(unmatched.remove(key), List.of()));
    }
    return waiting;
  }

  void remove(TableSplitState table) {
    for (long key : Objects.requireNonNullElse(keys.remove(table), new long[0])) {
      byKey.computeIfPresent(
          key,
          (same, tables) ->
              tables.size() == 1
                  ? null
                  : tables.stream().filter(other -> !other.equals(table)).toList());
    }
  }

  private long[] keysOf(TableSummary table) {
    LongStream.Builder all = LongStream.builder().add(ofName(table.name()));
    if (!byNameOnly && table.uuid() != null) {
      all.add(ofUuid(table.uuid()));
    }
    if (!byNameOnly && table.metadataFile() != null) {
      all.add(ofFolder(table.metadataFile()));
    }
    return all.build().toArray();
  }

  private static long keyOf(Hint hint) {
    if (hint.uuid() != null) {
      return ofUuid(hint.uuid());
    }
    return hint.name() != null
        ? ofName(hint.name())
        : ofFolder(requireNonNull(hint.metadataFile()));
  }

  /** By its dotted form, since a message may not tell a dot within a level from one between two. */
  private static long ofName(TableName name) {
    return Fingerprint.of("name", name.subject()).high();
  }

  private static long ofUuid(String uuid) {
    return Fingerprint.of("uuid", uuid.toLowerCase(Locale.ROOT)).high();
  }

  private static long ofFolder(String metadataFile) {
    return Fingerprint.of("folder", Hint.folderOf(metadataFile)).high();
  }
}
