package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.alerts.DataRuleSettings.AnomalyRule;
import dev.bergwatch.analysis.alerts.DataRuleSettings.ReadinessRule;
import dev.bergwatch.model.digest.SnapshotSummaryView;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.SnapshotInfo;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * One table's policies and freshness limits, at one moment: conditions that are raised once and
 * resolved when they end.
 */
record StandingRules(TableState state, Cause cause, Consumer<Event> out) {

  /**
   * Brings the table's open alerts in line with its state.
   *
   * @param current whether the table is known to have nothing unreported at the cause's time. Only
   *     then can silence mean staleness, rather than a backlog or an outage.
   */
  void review(AlertSettings settings, boolean current) {
    String table = cause.scope().key();
    Set<String> orphans = new TreeSet<>(state.standing.keySet());
    for (PropertyPolicy policy : settings.policies()) {
      if (policy.rule().tables().matches(table)) {
        orphans.remove(policy.rule().name());
        review(policy);
      }
    }
    for (Freshness limit : settings.freshness()) {
      if (limit.rule().tables().matches(table)) {
        orphans.remove(limit.rule().name());
        review(limit, current);
      }
    }
    Stream.concat(
            settings.data().anomaliesOf(table).map(AnomalyRule::rule).stream(),
            settings
                .data()
                .readinessOf(table)
                .filter(each -> each.readiness().deadline() != null)
                .map(ReadinessRule::rule)
                .stream())
        .forEach(rule -> orphans.removeIf(key -> key.startsWith(keyOf(rule, ""))));
    orphans.forEach(rule -> resolve(rule, "The rule no longer applies to the table", null));
  }

  private void review(PropertyPolicy policy) {
    boolean ofFormat = policy.property().equals(TableProperties.FORMAT_VERSION);
    if (ofFormat && state.formatVersion == 0) {
      return;
    }
    String value =
        ofFormat ? Integer.toString(state.formatVersion) : state.properties.get(policy.property());
    RuleMatch violation = policy.violation(value);
    if (violation != null) {
      raise(policy.rule().name(), policy.rule(), violation);
    } else {
      resolve(policy.rule().name(), policy.property() + " meets the policy again", value);
    }
  }

  private void review(Freshness limit, boolean current) {
    long sinceMs = state.quietSinceMs();
    RuleMatch stale = limit.violation(sinceMs, cause.scope().timeMs());
    if (stale != null && current) {
      raise(limit.rule().name(), limit.rule(), stale);
    } else if (stale == null && (current || bringsData())) {
      resolve(limit.rule().name(), "Data has reached main again", EventJson.time(sinceMs));
    }
  }

  void resolveAll(String why) {
    List.copyOf(state.standing.keySet()).forEach(rule -> resolve(rule, why, null));
  }

  private boolean bringsData() {
    ChangeEvent event = cause.event();
    return event != null
        && event.type() == EventType.SNAPSHOT_PUBLISHED
        && new SnapshotSummaryView(event.data(SnapshotInfo.class)).addsData();
  }

  /** For a rule that can have several alerts open. No rule's name has a slash. */
  static String keyOf(Rule rule, String condition) {
    return rule.name() + "/" + condition;
  }

  void raise(String key, Rule rule, RuleMatch match) {
    Event open = state.standing.get(key);
    // To Alertmanager, another severity or label makes another alert, for other people.
    if (open != null && !cause.routesLike(rule, open.decode().data(Alert.class))) {
      resolve(key, "Raised again with another severity or other labels", null);
      open = null;
    }
    // What began in history and still holds is news to the webhooks, so it is raised once more.
    if (open == null || (!cause.historical() && open.decode().data(Alert.class).historical())) {
      Event raised =
          key.equals(rule.name())
              ? cause.raiseStanding(rule, withOldValue(match))
              : cause.raiseStanding(rule, match, key);
      state.standing.put(key, raised);
      out.accept(raised);
    }
  }

  private RuleMatch withOldValue(RuleMatch match) {
    ChangeEvent event = cause.event();
    return event != null
            && event.data() instanceof PropertyChange change
            && change.key().equals(match.item())
        ? new RuleMatch(match.item(), match.message(), change.before(), match.after())
        : match;
  }

  void resolve(String key, String why, @Nullable String value) {
    Event open = state.standing.remove(key);
    if (open != null) {
      out.accept(cause.resolve(open.decode(), why, value));
    }
  }
}
