package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.SnapshotInfo;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Policies and freshness: conditions that are raised once and resolved when they end. */
final class StandingRules {
  private final List<PropertyPolicy> policies;
  private final List<Freshness> freshness;

  StandingRules(AlertSettings settings) {
    this.policies = settings.policies();
    this.freshness = settings.freshness();
  }

  /**
   * Brings the table's open alerts in line with its state.
   *
   * @param current whether the table is known to have nothing unreported at the cause's time. Only
   *     then can silence mean staleness, rather than a backlog or an outage.
   */
  void review(TableState state, Cause cause, boolean current, Consumer<Event> out) {
    String table = cause.scope().key();
    Set<String> orphans = new TreeSet<>(state.standing.keySet());
    for (PropertyPolicy policy : policies) {
      if (policy.rule().tables().matches(table)) {
        orphans.remove(policy.rule().name());
        String value = state.properties.get(policy.property());
        policy
            .violation(value)
            .ifPresentOrElse(
                match -> raise(state, policy.rule(), match, cause, out),
                () ->
                    resolve(
                        state,
                        policy.rule().name(),
                        cause,
                        policy.property() + " meets the policy again",
                        value,
                        out));
      }
    }
    for (Freshness limit : freshness) {
      if (limit.rule().tables().matches(table)) {
        orphans.remove(limit.rule().name());
        Optional<RuleMatch> stale = limit.violation(state.quietSinceMs(), cause.scope().timeMs());
        if (stale.isPresent() && current) {
          raise(state, limit.rule(), stale.get(), cause, out);
        } else if (stale.isEmpty() && (current || bringsData(cause))) {
          resolve(
              state,
              limit.rule().name(),
              cause,
              "Data has reached main again",
              EventJson.time(state.quietSinceMs()),
              out);
        }
      }
    }
    orphans.forEach(
        rule -> resolve(state, rule, cause, "The rule no longer applies to the table", null, out));
  }

  static void resolveAll(TableState state, Cause cause, String why, Consumer<Event> out) {
    List.copyOf(state.standing.keySet())
        .forEach(rule -> resolve(state, rule, cause, why, null, out));
  }

  private static boolean bringsData(Cause cause) {
    ChangeEvent event = cause.event();
    return event != null
        && event.type() == EventType.SNAPSHOT_PUBLISHED
        && new SnapshotSummaryView(event.data(SnapshotInfo.class)).addsData();
  }

  private static void raise(
      TableState state, Rule rule, RuleMatch match, Cause cause, Consumer<Event> out) {
    Event open = state.standing.get(rule.name());
    // What began in history and still holds is news to the webhooks, so it is raised once more.
    if (open == null || (!cause.historical() && open.decode().data(Alert.class).historical())) {
      Event raised = cause.raiseStanding(rule, withOldValue(match, cause));
      state.standing.put(rule.name(), raised);
      out.accept(raised);
    }
  }

  private static RuleMatch withOldValue(RuleMatch match, Cause cause) {
    ChangeEvent event = cause.event();
    return event != null
            && event.data() instanceof PropertyChange change
            && change.key().equals(match.item())
        ? new RuleMatch(match.item(), match.message(), change.before(), match.after())
        : match;
  }

  private static void resolve(
      TableState state,
      String rule,
      Cause cause,
      String why,
      @Nullable String value,
      Consumer<Event> out) {
    Event open = state.standing.remove(rule);
    if (open != null) {
      out.accept(cause.resolve(open.decode(), why, value));
    }
  }
}
