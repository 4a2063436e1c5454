package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The occasion for alerts: where and when they go out, and what they name as their cause.
 *
 * @param event null when the cause is the passing of time
 * @param labels of the table, as {@link Labels} chose them
 */
public record Cause(
    EventScope scope, @Nullable ChangeEvent event, boolean historical, Map<String, String> labels) {
  private static final Set<EventType> SETTINGS =
      Set.of(EventType.PROPERTY_CHANGED, EventType.TABLE_CHANGED, EventType.SCHEMA_CHANGED);

  public Cause(EventScope scope, @Nullable ChangeEvent event, boolean historical) {
    this(scope, event, historical, Map.of());
  }

  /** An alert about something that happened. Setting something to another value is no repeat. */
  public Event raise(Rule rule, RuleMatch match) {
    String identity = identityOf(rule, match, setsValue());
    return raise(alert(rule, match, identity, false), identity);
  }

  /** The same, for a match whose message says more than its item and value do. */
  Event raiseDistinct(Rule rule, RuleMatch match) {
    String identity = identityOf(rule, match, setsValue());
    return raise(
        alert(rule, match, Fingerprint.of(identity, match.message()).toString(), false), identity);
  }

  /** For what a rule says about itself, which may come beside an alert about the same item. */
  Event remark(Rule rule, RuleMatch match) {
    String identity = Fingerprint.of(identityOf(rule, match, false), match.message()).toString();
    return raise(alert(rule, match, identity, false), identity);
  }

  /** For one of a rule's several conditions, which may be about the same item. */
  Event raiseStanding(Rule rule, RuleMatch match, String condition) {
    String identity = Fingerprint.of(identityOf(rule, match, false), condition).toString();
    return raise(alert(rule, match, identity, true), identity);
  }

  public Event raiseStanding(Rule rule, RuleMatch match) {
    String identity = identityOf(rule, match, false);
    return raise(alert(rule, match, identity, true), identity);
  }

  /**
   * Ends a standing alert, under the name, the labels and the history mark that it was raised with.
   */
  public Event resolve(ChangeEvent raised, String message, @Nullable String value) {
    Alert open = raised.data(Alert.class);
    RuleMatch end = new RuleMatch(open.item(), message, open.after(), value);
    Alert alert =
        new Alert(
            open.rule(),
            open.severity(),
            end.message(),
            open.alertId(),
            end.item(),
            true,
            causeId(),
            causeType(),
            end.before(),
            end.after(),
            1,
            open.historical(),
            open.labels(),
            open.runbook(),
            null);
    return new EventScope(
            scope.tableId(),
            raised.catalog(),
            raised.subject(),
            raised.tableUuid(),
            scope.metadataFile(),
            scope.timeMs(),
            scope.occasion())
        .event(EventType.ALERT_RESOLVED, alert, raised.id());
  }

  /** Ends a standing alert that no one event has ended. */
  public static Event resolveByClock(Event raised, String why, long nowMs) {
    ChangeEvent open = raised.decode();
    EventScope scope =
        new EventScope(
            raised.tableId(), open.catalog(), open.subject(), null, null, nowMs, "ended");
    return new Cause(scope, null, false).resolve(open, why, null);
  }

  /** The same event, under the same id, with more in its data. */
  public static Event amend(Event encoded, UnaryOperator<Alert> change) {
    ChangeEvent event = encoded.decode();
    ChangeEvent amended =
        new ChangeEvent(
            event.id(),
            event.type(),
            event.catalog(),
            event.subject(),
            event.time(),
            event.tableUuid(),
            event.metadataFile(),
            change.apply(event.data(Alert.class)));
    return new Event(
        encoded.tableId(), encoded.key(), encoded.type(), event.id(), amended.toJson());
  }

  /** Says again that a standing alert is open. The occasion makes the id. */
  public static Event describe(Event raised, String occasion) {
    ChangeEvent open = raised.decode();
    EventScope scope = EventScope.causedBy(raised.tableId(), open);
    return scope
        .at(scope.timeMs(), occasion)
        .event(EventType.ALERT_DESCRIBED, open.data(), raised.id());
  }

  /** Whether the rule would now send an alert where it sent this one. */
  boolean routesLike(Rule rule, Alert open) {
    return rule.severityOf(scope.key()) == Severity.of(open)
        && labels.equals(Objects.requireNonNullElse(open.labels(), Map.of()));
  }

  Cause at(long timeMs) {
    return new Cause(scope.at(timeMs, scope.occasion()), event, historical, labels);
  }

  Cause withHistory(boolean past) {
    return new Cause(scope, event, past, labels);
  }

  private Event raise(Alert alert, String identity) {
    return scope.event(EventType.ALERT_RAISED, alert, identity, historical);
  }

  Alert alert(Rule rule, RuleMatch match, String alertId, boolean standing) {
    return new Alert(
        rule.name(),
        rule.severityOf(scope.key()).label(),
        match.message(),
        alertId,
        match.item(),
        standing,
        causeId(),
        causeType(),
        match.before(),
        match.after(),
        1,
        historical,
        labels.isEmpty() ? null : labels,
        rule.runbook(),
        null);
  }

  /** What an alert is about. It goes into the event's id. */
  private String identityOf(Rule rule, RuleMatch match, boolean byValue) {
    return Fingerprint.of(
            scope.tableId(),
            scope.subject(),
            rule.name(),
            match.item(),
            byValue ? match.after() : null)
        .toString();
  }

  private boolean setsValue() {
    return event != null && SETTINGS.contains(event.type());
  }

  private @Nullable String causeId() {
    return event == null ? null : event.id();
  }

  private @Nullable String causeType() {
    return event == null ? null : event.type().wireName();
  }
}
