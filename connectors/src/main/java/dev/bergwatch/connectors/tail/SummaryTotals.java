package dev.bergwatch.connectors.tail;

import dev.bergwatch.model.digest.Ancestry;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's totals by the summaries alone, for where manifests may not or cannot be read. Some
 * writers leave totals out, or give only the commit's own counts. So each commit's counts are added
 * up, from the oldest ancestor whose totals can be believed.
 */
record SummaryTotals(TableMetadata metadata) {
  private static final Pattern COUNTER = Pattern.compile("(total|added|deleted)-.*");

  /** Less position deletes. A rewrite changes the files, but not what a reader gets. */
  @Nullable Long records(@Nullable Snapshot head) {
    return sum(
        head,
        "records",
        start -> -count(start, "total-position-deletes"),
        next ->
            DataOperations.REPLACE.equals(next.operation())
                ? 0
                : gain(next, "records")
                    - count(next, "added-position-deletes")
                    + count(next, "removed-position-deletes"));
  }

  @Nullable Long dataFiles(@Nullable Snapshot head) {
    return sum(head, "data-files", start -> 0, next -> gain(next, "data-files"));
  }

  /** Iceberg leaves out a counter that is zero. */
  static long count(Snapshot snapshot, String key) {
    try {
      return Long.parseLong(summary(snapshot).getOrDefault(key, "0"));
    } catch (NumberFormatException noCounter) {
      return 0;
    }
  }

  private @Nullable Long sum(
      @Nullable Snapshot head,
      String what,
      ToLongFunction<Snapshot> correction,
      ToLongFunction<Snapshot> gain) {
    Long total = null;
    long gained = 0;
    Snapshot at = head;
    // Counted, since a broken writer can make a cycle.
    for (int left = metadata.snapshots().size(); at != null && left > 0 && isCounted(at); left--) {
      if (isBelievable(at, what)) {
        total = gained + count(at, "total-" + what) + correction.applyAsLong(at);
      } else if (Ancestry.parentOf(at) == Ancestry.NO_PARENT) {
        total = gained + gain.applyAsLong(at);
      }
      gained += gain.applyAsLong(at);
      at = metadata.snapshot(Ancestry.parentOf(at));
    }
    return total == null || total < 0 ? null : total;
  }

  /** A total that is just what the commit added would mean that the table was empty before. */
  private static boolean isBelievable(Snapshot snapshot, String what) {
    return summary(snapshot).containsKey("total-" + what)
        && count(snapshot, "total-" + what) != gain(snapshot, what);
  }

  private static boolean isCounted(Snapshot snapshot) {
    return summary(snapshot).keySet().stream().anyMatch(COUNTER.asMatchPredicate());
  }

  private static long gain(Snapshot snapshot, String what) {
    return count(snapshot, "added-" + what) - count(snapshot, "deleted-" + what);
  }

  private static Map<String, String> summary(Snapshot snapshot) {
    return Objects.requireNonNullElse(snapshot.summary(), Map.of());
  }
}
