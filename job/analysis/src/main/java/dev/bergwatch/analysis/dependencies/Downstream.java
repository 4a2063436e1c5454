package dev.bergwatch.analysis.dependencies;

import dev.bergwatch.analysis.alerts.BuiltIn;
import dev.bergwatch.analysis.alerts.Cause;
import dev.bergwatch.analysis.alerts.RuleMatch;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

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
    if (raised.type() != EventType.ALERT_RAISED || graph.readers().isEmpty()) {
      return raised;
    }
    ChangeEvent event = raised.decode();
    if (!RULES.contains(event.data(Alert.class).rule())) {
      return raised;
    }
    List<String> table =
        Stream.concat(Stream.of(raised.key()), Stream.ofNullable(CommitInputs.locationOf(event)))
            .toList();
    List<String> names =
        graph.downstream(table).stream().map(DependencyGraph.Related::name).toList();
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
