package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The alert that says that all is well.
 *
 * @param webhooks the names of those that get it, whatever else they take
 */
public record WatchdogSettings(Rule rule, List<String> webhooks) implements Serializable {
  private static final String NAME = "watchdog";

  /**
   * A flag or a mapping. Unless webhooks are named, it goes to the Alertmanagers, where it is one
   * alert.
   */
  static @Nullable WatchdogSettings read(Section alerts, List<Webhook> all) {
    List<String> managers =
        all.stream()
            .filter(hook -> hook.format() == WebhookFormat.ALERTMANAGER)
            .map(hook -> hook.endpoint().name())
            .toList();
    if (!alerts.hasSection(NAME)) {
      return alerts.flag(NAME, false) ? of(alerts, all, managers, Severity.INFO, null) : null;
    }
    Section section = alerts.section(NAME);
    List<String> names = all.stream().map(hook -> hook.endpoint().name()).toList();
    List<String> chosen = section.texts("webhooks", managers);
    chosen.stream()
        .filter(name -> !names.contains(name))
        .forEach(
            name ->
                section.problem(
                    "webhooks",
                    "no webhook is named "
                        + name
                        + ". "
                        + Spelling.didYouMean(name, names, "Add it to alerts.webhooks.")));
    WatchdogSettings settings =
        of(
            alerts,
            all,
            chosen,
            section.choice("severity", Severity.INFO),
            RuleSections.runbook(section));
    return section.flag("enabled", true) ? settings : null;
  }

  private static WatchdogSettings of(
      Section alerts,
      List<Webhook> all,
      List<String> chosen,
      Severity severity,
      @Nullable String runbook) {
    if (chosen.isEmpty() && !all.isEmpty()) {
      alerts.noEffect(
          NAME,
          "it reaches no webhook. Name one, as in watchdog: {webhooks: ["
              + all.get(0).endpoint()
              + "]}.");
    }
    return new WatchdogSettings(
        new Rule(NAME, severity, TableFilter.ALL, new Overrides<>(List.of()), runbook), chosen);
  }
}
