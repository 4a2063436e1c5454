package dev.bergwatch.analysis.dependencies;

import dev.bergwatch.analysis.alerts.BuiltIn;
import dev.bergwatch.analysis.alerts.Cause;
import dev.bergwatch.analysis.alerts.RuleMatch;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.util.List;
import java.util.Set;

/** Adds what reads a table to the alerts of a change that its readers will feel. */
final class Downstream {
  /** In a message. */
  static final int NAMED = 5;

  private static final int LISTED = 100;
  private static final Set<String> RULES =
      Set.of(BuiltIn.BREAKING_SCHEMA.ruleName(), BuiltIn.TABLE_DROPPED.ruleName());

  private Downstream() {}

  /** Any other alert is returned as it is. */
  static Event addTo(Event raised, DependencyGraph graph) {
    if (raised.type() != EventType.ALERT_RAISED
        || graph.readersOf(raised.key()).findAny().isEmpty()
        || !RULES.contains(raised.decode().data(Alert.class).rule())) {
      return raised;
    }
    List<String> names =
        graph.downstream(raised.key()).stream().map(DependencyGraph.Related::name).toList();
    // A table that only its own commits read.
    if (names.isEmpty()) {
      return raised;
    }
    String words = ". Downstream: " + Text.firstOf(names, NAMED, name -> name);
    return Cause.amend(
        raised,
        alert ->
            alert.affecting(listed(names), RuleMatch.of(null, alert.message() + words).message()));
  }

  static List<String> listed(List<String> names) {
    return names.subList(0, Math.min(LISTED, names.size()));
  }
}
