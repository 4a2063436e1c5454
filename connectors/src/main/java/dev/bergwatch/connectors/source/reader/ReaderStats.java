package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.concurrent.TimeQueue;
import dev.bergwatch.connectors.source.split.ReaderStatus;
import dev.bergwatch.model.event.Heartbeat;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a reader's metrics, heartbeats and status say of its tables. It is updated with each table's
 * transition, so that no report has to visit them all. For the task's thread only.
 */
final class ReaderStats {
  private static final int MAX_NAMED = 20;

  // By table id. A table that is watched is in one of these three.
  private final Map<String, Heartbeat.Trouble> failing = new LinkedHashMap<>();
  private final Map<String, String> behind = new LinkedHashMap<>();
  private final TimeQueue polled = new TimeQueue();

  private final Map<String, TimeQueue> checkedByCatalog = new HashMap<>();
  private final Set<String> watched = new HashSet<>();
  private final Set<String> notFound = new HashSet<>();
  private final Set<String> neverFound = new HashSet<>();
  private final Set<String> catchingUp = new HashSet<>();
  private long lastCaughtUpMark = CheckpointTracker.RESTORED;

  void update(TableSplitState table, boolean inLargeFetch) {
    String id = table.id();
    String failure = table.failure();
    boolean open = table.phase() != TableSplitState.Phase.CLOSED;
    boolean isBehind = open && failure == null && (inLargeFetch || table.cursor().owesEvents());
    failing.compute(
        id, (key, old) -> failure == null ? null : new Heartbeat.Trouble(table.name(), failure));
    behind.compute(id, (key, old) -> isBehind ? table.name() : null);
    polled.remove(id);
    if (open && failure == null && !isBehind) {
      polled.put(id, table.polledAtMs());
    }
    TimeQueue checked = checkedIn(table.cursor().name().catalog());
    table.checkedAtMs().ifPresentOrElse(ms -> checked.put(id, ms), () -> checked.remove(id));
    include(watched, id, open);
    include(notFound, id, table.isNotFound());
    include(neverFound, id, table.isNotFound() && table.cursor().latest() == null);
    include(catchingUp, id, open && table.caughtUpMark() == TableSplitState.NEVER);
    if (table.caughtUpMark() != TableSplitState.NEVER) {
      lastCaughtUpMark = Math.max(lastCaughtUpMark, table.caughtUpMark());
    }
  }

  /** Whether each table has been at its head or failing, and a checkpoint holds that. */
  boolean isCaughtUp(CheckpointTracker checkpoints) {
    return catchingUp.isEmpty() && checkpoints.hold(lastCaughtUpMark);
  }

  Set<String> notFound() {
    return Set.copyOf(notFound);
  }

  Set<String> neverFound() {
    return Set.copyOf(neverFound);
  }

  Map<String, Long> checkAgesMs(String catalog, long nowMs) {
    return checkedIn(catalog).stream()
        .limit(ReaderStatus.MAX_CHECK_AGES)
        .collect(Collectors.toMap(TimeQueue.Entry::id, check -> nowMs - check.timeMs()));
  }

  /** When the table that has waited longest was last polled. */
  long oldestPollMs(long nowMs) {
    return Math.min(nowMs, polled.earliestMs());
  }

  Heartbeat heartbeat(
      int reader, int readers, Duration interval, Map<String, String> failingCatalogs) {
    return new Heartbeat(
        reader,
        readers,
        interval.toMillis(),
        watched.size(),
        failing.size(),
        behind.size(),
        failing.values().stream().limit(MAX_NAMED).toList(),
        behind.values().stream().limit(MAX_NAMED).toList(),
        new TreeMap<>(failingCatalogs)
            .entrySet().stream()
                .map(entry -> new Heartbeat.Trouble(entry.getKey(), entry.getValue()))
                .toList());
  }

  private TimeQueue checkedIn(String catalog) {
    return checkedByCatalog.computeIfAbsent(catalog, name -> new TimeQueue());
  }

  private static void include(Set<String> ids, String id, boolean included) {
    if (included) {
      ids.add(id);
    } else {
      ids.remove(id);
    }
  }
}
