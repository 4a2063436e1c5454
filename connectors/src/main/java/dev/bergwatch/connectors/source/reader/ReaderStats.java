package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.concurrent.TimeQueue;
import dev.bergwatch.connectors.source.split.ReaderStatus;
import dev.bergwatch.connectors.source.split.TableSummary;
import dev.bergwatch.connectors.state.CheckpointTracker;
import dev.bergwatch.model.event.Heartbeat;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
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
  private static final int MAX_CHECK_AGES = 200;

  // By table id. A table that is watched is in one of these three, or is swept.
  private final Map<String, Heartbeat.Trouble> failing = new LinkedHashMap<>();
  private final Map<String, String> behind = new LinkedHashMap<>();
  private final TimeQueue polled = new TimeQueue();

  private final Map<String, TimeQueue> checkedByCatalog = new HashMap<>();
  private final Set<String> watched = new HashSet<>();
  private final Set<String> notFound = new HashSet<>();
  private final Set<String> neverFound = new HashSet<>();
  private final Set<String> catchingUp = new HashSet<>();
  private long lastCaughtUpMark = CheckpointTracker.RESTORED;

  /** A table that is {@code swept} has the times of its catalog's sweeps, and none of its own. */
  void update(TableSplitState table, boolean inLargeFetch, boolean swept) {
    String id = table.id();
    TableSummary summary = table.summary();
    String failure = table.failure();
    boolean open = table.phase() != TableSplitState.Phase.CLOSED;
    boolean isBehind = open && failure == null && (inLargeFetch || summary.owesEvents());
    failing.compute(
        id, (key, old) -> failure == null ? null : new Heartbeat.Trouble(table.name(), failure));
    behind.compute(id, (key, old) -> isBehind ? table.name() : null);
    polled.remove(id);
    if (open && failure == null && !isBehind && !swept) {
      polled.put(id, table.times().polledAtMs());
    }
    TimeQueue checked = checkedIn(summary.name().catalog());
    checked.remove(id);
    if (!swept) {
      table.checkedAtMs().ifPresent(ms -> checked.put(id, ms));
    }
    include(watched, id, open);
    include(notFound, id, table.isNotFound());
    include(neverFound, id, table.isNotFound() && summary.metadataFile() == null);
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

  ReaderStatus.CheckAges checkAges(String catalog, long sweptAtMs, long nowMs) {
    List<TimeQueue.Entry> oldest = checkedIn(catalog).stream().limit(MAX_CHECK_AGES).toList();
    long othersMs =
        oldest.size() < MAX_CHECK_AGES
            ? sweptAtMs
            : Math.min(sweptAtMs, oldest.get(MAX_CHECK_AGES - 1).timeMs());
    return new ReaderStatus.CheckAges(
        oldest.stream()
            .collect(Collectors.toMap(TimeQueue.Entry::id, check -> nowMs - check.timeMs())),
        othersMs == Long.MAX_VALUE ? null : nowMs - othersMs);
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
