package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.TableName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The listed names that did not load as tables, such as a metastore's Hive tables. There may be any
 * number, so they take turns to be tried again, and new names never wait for them.
 */
final class FailedLoads {
  private static final int RETRIES_PER_LISTING = 50;

  /** A new name may be listed a moment before it can be loaded. */
  private static final int PROMPT_ATTEMPTS = 3;

  private final Map<TableName, Failure> byName = new HashMap<>();

  private record Failure(
      LoadResult result, long loadedMs, int promptAttemptsLeft, boolean noTable) {}

  /** Forgets every other name. */
  void retain(Set<TableName> names) {
    byName.keySet().retainAll(names);
  }

  void record(TableName name, LoadResult result, boolean isNew, long nowMs) {
    Failure before = byName.remove(name);
    if (!(result instanceof LoadResult.Seen)) {
      int left = before != null ? before.promptAttemptsLeft() - 1 : isNew ? PROMPT_ATTEMPTS : 0;
      boolean missing =
          (left <= 0 && result instanceof LoadResult.Missing)
              || (before != null && before.noTable());
      byName.put(name, new Failure(result, nowMs, Math.max(0, left), missing));
    }
  }

  @Nullable LoadResult lastResult(@Nullable TableName name) {
    Failure failure = byName.get(name);
    return failure == null ? null : failure.result();
  }

  /** Whether the catalog has said that it is no Iceberg table, which no later error undoes. */
  boolean isNoTable(TableName name) {
    Failure failure = byName.get(name);
    return failure != null && failure.noTable();
  }

  Set<TableName> names() {
    return byName.keySet();
  }

  /** The names whose turn it is. */
  Stream<TableName> due() {
    return Stream.concat(
            oldestFirst(failure -> failure.promptAttemptsLeft() > 0), oldestFirst(failure -> true))
        .distinct()
        .limit(RETRIES_PER_LISTING);
  }

  /** Those that have not been tried since then, the longest first. */
  Stream<TableName> untriedSince(long sinceMs) {
    return oldestFirst(failure -> failure.loadedMs() <= sinceMs);
  }

  /** Every name but these has been tried since then. */
  long triedSinceMs(Set<TableName> except) {
    return byName.entrySet().stream()
        .filter(entry -> !except.contains(entry.getKey()))
        .mapToLong(entry -> entry.getValue().loadedMs() - 1)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private Stream<TableName> oldestFirst(Predicate<Failure> wanted) {
    return byName.entrySet().stream()
        .filter(entry -> wanted.test(entry.getValue()))
        .sorted(Comparator.comparingLong(entry -> entry.getValue().loadedMs()))
        .map(Map.Entry::getKey);
  }
}
