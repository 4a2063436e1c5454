package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The occasion for alerts: where and when they go out, and what they name as their cause.
 *
 * @param event null when the cause is the passing of time
 */
public record Cause(EventScope scope, @Nullable ChangeEvent event, boolean historical) {
  private static final Set<EventType> SETTINGS =
      Set.of(EventType.PROPERTY_CHANGED, EventType.TABLE_CHANGED, EventType.SCHEMA_CHANGED);

  /** An alert about something that happened. Setting something to another value is no repeat. */
  public Event raise(Rule rule, RuleMatch match) {
    boolean byValue = event != null && SETTINGS.contains(event.type());
    return raise(rule, match, alertId(rule, match.item(), byValue ? match.after() : null), false);
  }

  public Event raiseStanding(Rule rule, RuleMatch match) {
    return raise(rule, match, alertId(rule, match.item(), null), true);
  }

  /** Ends a standing alert, under the name and with the history mark that it was raised with. */
  public Event resolve(ChangeEvent raised, String message, @Nullable String value) {
    Alert open = raised.data(Alert.class);
    RuleMatch end = new RuleMatch(open.item(), message, open.after(), value);
    Alert alert = alert(open.rule(), open.severity(), end, open.alertId(), true, open.historical());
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

  private Event raise(Rule rule, RuleMatch match, String alertId, boolean standing) {
    Alert alert = alert(rule.name(), rule.severity().label(), match, alertId, standing, historical);
    return scope.event(EventType.ALERT_RAISED, alert, alertId, historical);
  }

  private Alert alert(
      String rule,
      String severity,
      RuleMatch match,
      String alertId,
      boolean standing,
      boolean past) {
    return new Alert(
        rule,
        severity,
        match.message(),
        alertId,
        match.item(),
        standing,
        event == null ? null : event.id(),
        event == null ? null : event.type().wireName(),
        match.before(),
        match.after(),
        1,
        past);
  }

  private String alertId(Rule rule, @Nullable String item, @Nullable String value) {
    return Fingerprint.of(scope.tableId(), scope.subject(), rule.name(), item, value).toString();
  }
}
