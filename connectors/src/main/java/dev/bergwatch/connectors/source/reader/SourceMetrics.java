package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.concurrent.TimeQueue;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Heartbeat;
import java.time.Duration;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/** A reader's metrics. Their number is fixed: names of tables belong in logs and heartbeats. */
final class SourceMetrics {
  private static final long LAG_WINDOW_MS = Duration.ofMinutes(1).toMillis();

  /** A poll may find a change before its notification comes. */
  private static final long NOTIFICATION_GRACE_MS = 5_000;

  private final Map<EventType, Counter> events = new EnumMap<>(EventType.class);
  private final Counter polls;
  private final Counter pollTimeMs;
  private final Counter pollFailures;
  private final Counter gaps;
  private final Counter changesWithoutNotification;

  /** Tables that changed, by when their notification counts as missing. */
  private final TimeQueue awaitingNotification = new TimeQueue();

  // Written by the task's thread, read by a reporter's.
  private volatile Heartbeat counts =
      new Heartbeat(0, 0, 0, 0, 0, 0, List.of(), List.of(), List.of());
  private volatile long oldestPollMs;
  private volatile long lagMs;
  private volatile long previousLagMs;
  private long lagWindowEndMs;

  SourceMetrics(MetricGroup parent, InstantSource clock) {
    oldestPollMs = clock.millis();
    MetricGroup group = parent.addGroup("bergwatch");
    group.gauge("tablesWatched", () -> counts.tablesWatched());
    group.gauge("tablesFailing", () -> counts.tablesFailing());
    group.gauge("tablesBehind", () -> counts.tablesBehind());
    group.gauge("catalogsFailing", () -> counts.failingCatalogs().size());
    // By the clock, so that it also grows while the task is stuck.
    group.gauge("oldestPollAgeMs", () -> clock.millis() - oldestPollMs);
    group.gauge("commitLagMs", () -> Math.max(lagMs, previousLagMs));
    polls = group.counter("polls");
    pollTimeMs = group.counter("pollTimeMs");
    pollFailures = group.counter("pollFailures");
    gaps = group.counter("gaps");
    changesWithoutNotification = group.counter("changesWithoutNotification");
    for (EventType type : EventType.values()) {
      if (type.fromSource() && !type.internal() && type.route() != EventType.Route.VIEW) {
        events.put(
            type, group.addGroup("type", type.shortName().replace('.', '_')).counter("events"));
      }
    }
  }

  void emitted(EventType type) {
    Optional.ofNullable(events.get(type)).ifPresent(Counter::inc);
    if (type == EventType.GAP_DETECTED) {
      gaps.inc();
    }
  }

  /** The gauge shows the longest of the last one to two minutes. */
  void committedAgo(long ms) {
    lagMs = Math.max(lagMs, ms);
  }

  void polled(FetchResult result) {
    polls.inc();
    pollTimeMs.inc(result.pollMs());
    if (result.kind() == FetchResult.Kind.FAILED) {
      pollFailures.inc();
    }
  }

  void changedUnnotified(String tableId, long nowMs) {
    long deadlineMs = Math.min(awaitingNotification.remove(tableId), nowMs + NOTIFICATION_GRACE_MS);
    awaitingNotification.put(tableId, deadlineMs);
  }

  void notified(String tableId) {
    awaitingNotification.remove(tableId);
  }

  void update(Heartbeat latest, long oldestPoll, long nowMs) {
    while (awaitingNotification.earliestMs() <= nowMs) {
      awaitingNotification.removeEarliest();
      changesWithoutNotification.inc();
    }
    counts = latest;
    oldestPollMs = oldestPoll;
    if (nowMs >= lagWindowEndMs) {
      lagWindowEndMs = nowMs + LAG_WINDOW_MS;
      previousLagMs = lagMs;
      lagMs = 0;
    }
  }
}
