package dev.bergwatch.connectors.source.enumerator;

import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The listings that hints ask for, ahead of their time. However many hints there are, these stay
 * within a tenth of the polling budget.
 */
final class EarlyListings {
  /** Stands for all namespaces. */
  static final List<String> WHOLE_CATALOG = List.of();

  private static final double BUDGET_SHARE = 0.1;
  private static final long FIRST_RETRY_MS = 1_000;

  /** A message may come before its table can be listed, so each listing is repeated for a while. */
  private static final long PATIENCE_MS = 4_000;

  /** A folder of a table that is not watched stays unknown, and must not ask again and again. */
  private static final long FOLDER_QUIET_MS = Duration.ofMinutes(10).toMillis();

  private static final int MAX_FOLDERS = 10_000;

  private final double requestsPerSecond;

  /** Only namespaces that a listing has shown, so their number is bounded. */
  private final Map<List<String>, Wanted> wanted = new LinkedHashMap<>();

  private final Map<String, Long> foldersAskedAtMs = new LinkedHashMap<>();
  private long restUntilMs;

  private record Wanted(long sinceMs, long dueMs) {}

  EarlyListings(int maxPollsPerSecond) {
    this.requestsPerSecond = maxPollsPerSecond * BUDGET_SHARE;
  }

  void want(List<String> namespace, long nowMs) {
    wanted.put(namespace, new Wanted(nowMs, nowMs));
  }

  /** A folder does not tell its table's namespace. */
  void wantFor(String folder, long nowMs) {
    for (Iterator<Long> oldest = foldersAskedAtMs.values().iterator();
        oldest.hasNext() && nowMs - oldest.next() > FOLDER_QUIET_MS; ) {
      oldest.remove();
    }
    if (foldersAskedAtMs.size() < MAX_FOLDERS
        && foldersAskedAtMs.putIfAbsent(folder, nowMs) == null) {
      want(WHOLE_CATALOG, nowMs);
    }
  }

  /** What to list now: nothing, some namespaces, or the whole catalog alone. */
  Set<List<String>> takeDue(long nowMs) {
    if (nowMs < restUntilMs || wanted.isEmpty()) {
      return Set.of();
    }
    Set<List<String>> due =
        wanted.entrySet().stream()
            .filter(entry -> entry.getValue().dueMs() <= nowMs)
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    due.forEach(namespace -> wanted.computeIfPresent(namespace, (same, old) -> retry(old, nowMs)));
    return due.contains(WHOLE_CATALOG) ? Set.of(WHOLE_CATALOG) : due;
  }

  /** A listing has ended, and cost this much. */
  void spent(int requests, long tookMs, long nowMs) {
    restUntilMs = nowMs + Math.max(tookMs, (long) (1000 * requests / requestsPerSecond));
  }

  private static @Nullable Wanted retry(Wanted wanted, long nowMs) {
    long waitedMs = nowMs - wanted.sinceMs();
    return waitedMs >= PATIENCE_MS
        ? null
        : new Wanted(wanted.sinceMs(), nowMs + Math.max(FIRST_RETRY_MS, waitedMs));
  }
}
