package dev.bergwatch.analysis.alerts;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An alert for Alertmanager's {@code POST /api/v2/alerts}. Its labels are its identity there, so
 * they hold only what an alert shares with its repeats and its resolution.
 */
final class AlertmanagerAlert {
  /** No table property may take their place. */
  static final Set<String> OWN_LABELS =
      Set.of("alertname", "severity", "source", "catalog", "table", "alert_id");

  /** Alertmanager knows only conditions, so what happened at a moment is made to last this long. */
  private static final Duration MOMENT = Duration.ofMinutes(15);

  /** A standing alert that is not sent again for this long ends by itself. */
  private static final Duration LEASE = Duration.ofHours(1);

  /** Alertmanager ignores a resolution whose end is ahead of its own clock. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

  private AlertmanagerAlert() {}

  /** The times count from the sending: an alert that arrives already ended notifies nobody. */
  static ObjectNode of(ChangeEvent event, Instant now) {
    Alert alert = event.data(Alert.class);
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ObjectNode labels = json.putObject("labels");
    Objects.requireNonNullElse(alert.labels(), Map.<String, String>of()).forEach(labels::put);
    labels
        .put("alertname", alert.rule())
        .put("severity", alert.severity())
        .put("source", "bergwatch")
        .put("catalog", event.catalog())
        .put("table", event.table())
        .put("alert_id", alert.alertId());
    ObjectNode notes =
        json.putObject("annotations")
            .put("summary", RuleMatch.oneLine(event.table()) + ": " + alert.message())
            .put("time", EventJson.time(event.time().toEpochMilli()))
            .put("count", Integer.toString(alert.count()));
    putIfSet(notes, "item", alert.item());
    putIfSet(notes, "old", alert.before());
    putIfSet(notes, "new", alert.after());
    putIfSet(notes, "actor", alert.actor());
    putIfSet(notes, "cause_id", alert.causeId());
    putIfSet(notes, "runbook_url", alert.runbook());

    if (alert.consoleUrl() != null) {
      json.put("generatorURL", alert.consoleUrl());
    }
    boolean resolved = event.type() == EventType.ALERT_RESOLVED;
    Instant start = resolved ? now.minus(CLOCK_SKEW) : now;
    Instant end = resolved ? start : now.plus(alert.standing() ? LEASE : MOMENT);
    if (alert.expiresAt() != null) {
      // One that has waited in a queue must not vouch for the present.
      end = Instant.parse(alert.expiresAt());
      start = Collections.min(List.of(start, end));
    }
    return json.put("startsAt", EventJson.time(start.toEpochMilli()))
        .put("endsAt", EventJson.time(end.toEpochMilli()));
  }

  private static void putIfSet(ObjectNode notes, String name, @Nullable String value) {
    if (value != null) {
      notes.put(name, value);
    }
  }
}
