package dev.bergwatch.connectors.source;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.lifecycle.Directive;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Heartbeat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A reader's tables, counted at one moment, for its metrics, heartbeats and reports.
 *
 * @param oldestPollMs when the table that has waited longest was last polled
 */
record ReaderStats(
    int watched,
    List<Heartbeat.Trouble> failing,
    List<String> behind,
    long oldestPollMs,
    Map<String, String> failingCatalogs) {
  private static final int MAX_NAMED = 20;

  /** Each holds a schema. The others follow once these are acknowledged. */
  private static final int MAX_DONE = 200;

  static ReaderStats of(ReaderTables tables, long nowMs) {
    int watched = 0;
    long oldestPollMs = nowMs;
    List<Heartbeat.Trouble> failing = new ArrayList<>();
    List<String> behind = new ArrayList<>();
    for (TableSplitState table : tables.all()) {
      if (table.standing.closed()) {
        continue;
      }
      watched++;
      if (table.failing()) {
        failing.add(
            new Heartbeat.Trouble(
                table.cursor.name().key(), requireNonNull(table.standing.failure())));
      } else if (table.cursor.owesEvents() || (table.turn != null && table.turn.draining())) {
        behind.add(table.cursor.name().key());
      } else {
        oldestPollMs = Math.min(oldestPollMs, table.polledAtMs);
      }
    }
    return new ReaderStats(
        watched, failing, behind, oldestPollMs, tables.orders().failingCatalogs());
  }

  Event heartbeat(int reader, int readers, Duration interval, long nowMs) {
    Heartbeat heartbeat =
        new Heartbeat(
            reader,
            readers,
            interval.toMillis(),
            watched,
            failing.size(),
            behind.size(),
            first(failing),
            first(behind),
            new TreeMap<>(failingCatalogs)
                .entrySet().stream()
                    .map(entry -> new Heartbeat.Trouble(entry.getKey(), entry.getValue()))
                    .toList());
    // The one event that is about the clock, so its id may come from it.
    return new EventScope(
            "heartbeat/" + reader,
            "bergwatch",
            "heartbeat",
            null,
            null,
            nowMs,
            Long.toString(nowMs))
        .event(EventType.HEARTBEAT, heartbeat);
  }

  ReaderStatus report(ReaderTables tables, CheckpointTracker checkpoints) {
    Set<String> directed =
        tables.orders().directives().stream().map(Directive::tableId).collect(Collectors.toSet());
    Set<String> displaced = new HashSet<>();
    List<ReaderStatus.Done> done = new ArrayList<>();
    Map<String, String> identified = new HashMap<>();
    boolean caughtUp = true;
    for (TableSplitState table : tables.all()) {
      TableStatus standing = table.standing;
      if ((standing.closed() || directed.contains(table.id()))
          && done.size() < MAX_DONE
          && table.directivesStored(checkpoints)) {
        Digest digest = table.cursor.latest();
        done.add(
            new ReaderStatus.Done(
                table.id(),
                standing.directives(),
                digest == null ? null : digest.definition().schemaJson()));
      }
      if (table.displaced && !standing.closed()) {
        displaced.add(table.id());
      }
      if (table.cursor.uuid() != null && tables.orders().unidentified().contains(table.id())) {
        identified.put(table.id(), table.cursor.uuid());
      }
      caughtUp &= checkpoints.hold(table.caughtUpMark);
    }
    List<String> troubles =
        first(failing).stream().map(table -> table.name() + ": " + table.cause()).toList();
    return new ReaderStatus(tables.all().size(), displaced, done, identified, caughtUp, troubles);
  }

  private static <T> List<T> first(List<T> all) {
    return all.stream().limit(MAX_NAMED).toList();
  }
}
