package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Raises the built-in rules' alerts for one cause, as far as they are on for its table. */
record BuiltInAlerts(AlertSettings settings, Cause cause, Consumer<Event> out) {
  Optional<Rule> rule(BuiltIn rule) {
    return settings.builtIn(rule, cause.scope().key());
  }

  void raise(BuiltIn rule, RuleMatch match) {
    rule(rule).ifPresent(on -> out.accept(cause.raise(on, match)));
  }

  /** See {@link Cause#raiseDistinct}. */
  void raiseDistinct(BuiltIn rule, UnaryOperator<Rule> grade, RuleMatch match) {
    rule(rule).map(grade).ifPresent(on -> out.accept(cause.raiseDistinct(on, match)));
  }

  /** For another event of the same version. */
  BuiltInAlerts causedBy(ChangeEvent event) {
    EventScope scope = EventScope.causedBy(cause.scope().tableId(), event);
    return new BuiltInAlerts(
        settings, new Cause(scope, event, cause.historical(), cause.labels()), out);
  }
}
