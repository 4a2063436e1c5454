package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.Heartbeat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Raises an alert with each round of heartbeats for as long as the job is well, so that its absence
 * pages. It stores nothing: after a restart it waits to hear from every reader.
 */
final class Watchdog {
  /** As Prometheus lets its own alerts last. */
  private static final int ROUNDS_VALID = 4;

  /** Covers a restart, and a receiver whose clock is ahead. */
  private static final long MIN_VALID_MS = 60_000;

  private final Map<Integer, Heard> byReader = new HashMap<>();
  private final Rule rule;

  private record Heard(Heartbeat heartbeat, long atMs) {}

  Watchdog(Rule rule) {
    this.rule = rule;
  }

  /**
   * Takes any reader's heartbeat.
   *
   * @param outage whether some catalog's outage is raised
   */
  void accept(
      ChangeEvent event, Heartbeat heartbeat, boolean outage, long nowMs, Consumer<Event> out) {
    byReader.put(heartbeat.reader(), new Heard(heartbeat, nowMs));
    byReader
        .values()
        .removeIf(
            heard ->
                nowMs - heard.atMs() > 2 * heartbeat.intervalMs()
                    || heard.heartbeat().readers() != heartbeat.readers());
    List<Heartbeat> all = byReader.values().stream().map(Heard::heartbeat).toList();
    int readable = all.stream().mapToInt(each -> each.tablesWatched() - each.tablesFailing()).sum();
    if (heartbeat.reader() != 0
        || all.size() < heartbeat.readers()
        || outage
        || readable == 0
        || !heartbeat.failingCatalogs().isEmpty()) {
      return;
    }
    EventScope scope =
        new EventScope(
            rule.name(),
            CatalogTrouble.WHOLE_CATALOG,
            CatalogTrouble.WHOLE_CATALOG,
            null,
            null,
            nowMs,
            event.id());
    Alert alert =
        new Cause(scope, event, false)
            .alert(
                rule,
                RuleMatch.of(null, "bergwatch is well. This alert is sent for as long as it is"),
                Fingerprint.of(rule.name()).toString(),
                false)
            .expiringAt(
                EventJson.time(
                    nowMs + Math.max(MIN_VALID_MS, ROUNDS_VALID * heartbeat.intervalMs())));
    out.accept(scope.event(EventType.ALERT_RAISED, alert));
  }
}
