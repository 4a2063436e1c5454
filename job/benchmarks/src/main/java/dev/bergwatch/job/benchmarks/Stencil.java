package dev.bergwatch.job.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * Turns one table's texts into those of any number of others. Each copy has a location, UUIDs,
 * snapshot ids and times of its own, since shared ones would flatter a compressed checkpoint. They
 * all follow from the copy's number, so nothing is stored for it.
 */
final class Stencil {
  private static final String UUID_FORM = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
  private static final long HOUR_MS = Duration.ofHours(1).toMillis();

  private final TableMetadata original;
  private final IntFunction<String> locations;
  private final List<Long> snapshotIds;
  private final List<Long> times;
  private final Map<String, Integer> uuids = new HashMap<>();
  private final long earliestMs;

  Stencil(TableMetadata original, IntFunction<String> locations) {
    this.original = original;
    this.locations = locations;
    snapshotIds = original.snapshots().stream().map(Snapshot::snapshotId).toList();
    TreeSet<Long> all = new TreeSet<>(Set.of(original.lastUpdatedMillis()));
    original.snapshots().forEach(snapshot -> all.add(snapshot.timestampMillis()));
    original.previousFiles().forEach(version -> all.add(version.timestampMillis()));
    times = List.copyOf(all);
    earliestMs = System.currentTimeMillis() - (times.size() + 1) * HOUR_MS;
  }

  /** Finds what varies in a text of the original once, so that a copy only joins the pieces. */
  IntFunction<String> cut(String text) {
    Matcher varying =
        Pattern.compile(Pattern.quote(original.location()) + "|(" + UUID_FORM + ")|(\\d{13,19})")
            .matcher(text);
    List<IntFunction<String>> pieces = new ArrayList<>();
    int from = 0;
    while (varying.find()) {
      String fixed = text.substring(from, varying.start());
      pieces.add(copy -> fixed);
      if (varying.group(1) != null) {
        pieces.add(uuid(varying.group()));
      } else {
        pieces.add(varying.group(2) == null ? locations : number(Long.parseLong(varying.group())));
      }
      from = varying.end();
    }
    String rest = text.substring(from);
    return copy -> {
      StringBuilder joined = new StringBuilder(text.length() * 5 / 4);
      pieces.forEach(piece -> joined.append(piece.apply(copy)));
      return joined.append(rest).toString();
    };
  }

  long snapshotId(int copy, long originalId) {
    return snapshotIdAt(copy, snapshotIds.indexOf(originalId));
  }

  private IntFunction<String> uuid(String originalUuid) {
    uuids.putIfAbsent(originalUuid, uuids.size());
    int index = uuids.get(originalUuid);
    return copy -> {
      SplittableRandom random = random(copy, 'u', index);
      return new UUID(random.nextLong(), random.nextLong()).toString();
    };
  }

  /** Commits keep their order: each falls somewhere in an hour of its own. */
  private IntFunction<String> number(long value) {
    int snapshot = snapshotIds.indexOf(value);
    int hour = times.indexOf(value);
    if (snapshot >= 0) {
      return copy -> Long.toString(snapshotIdAt(copy, snapshot));
    }
    if (hour < 0) {
      throw new IllegalStateException(value + " is neither a snapshot id nor a commit's time");
    }
    return copy ->
        Long.toString(earliestMs + hour * HOUR_MS + random(copy, 't', hour).nextLong(HOUR_MS));
  }

  private static long snapshotIdAt(int copy, int index) {
    return random(copy, 's', index).nextLong() & Long.MAX_VALUE;
  }

  private static SplittableRandom random(int copy, char kind, int index) {
    return new SplittableRandom(((long) copy << 32) + ((long) kind << 16) + index);
  }
}
