package dev.bergwatch.analysis.alerts;

import com.google.common.collect.Streams;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.source.config.SourceNeeds;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.policy.Masking;
import java.io.Serializable;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code alerts} section of the configuration, and {@code readiness}, whose entries raise
 * alerts too.
 *
 * @param builtIns those that are on
 * @param watchdog null when it is off
 */
public record AlertSettings(
    Map<BuiltIn, Rule> builtIns,
    List<CustomRule> rules,
    List<PropertyPolicy> policies,
    List<Freshness> freshness,
    DataRuleSettings data,
    List<Webhook> webhooks,
    Labels labels,
    @Nullable WatchdogSettings watchdog,
    Duration foldWindow,
    Duration failingAfter,
    Duration authorWait)
    implements Serializable {

  /** Under the default masking. */
  public static AlertSettings read(Section section) {
    return read(section, List.of(), Masking.DEFAULT, false);
  }

  /**
   * Reads the section, compiling every expression so that a mistake is found with its line.
   *
   * @param views whether they are watched
   */
  public static AlertSettings read(
      Section section, List<Section> readiness, Masking masking, boolean views) {
    RuleSections reader = new RuleSections();
    Section builtIn = section.section("built-in");
    Map<BuiltIn, Rule> builtIns = new EnumMap<>(BuiltIn.class);
    for (BuiltIn rule : BuiltIn.values()) {
      reader.builtIn(builtIn, rule).ifPresent(on -> builtIns.put(rule, on));
    }
    if (!views && builtIns.remove(BuiltIn.VIEW_BROKEN) != null) {
      builtIn.noEffectOf(
          List.of(BuiltIn.VIEW_BROKEN.ruleName()), "no view is watched. Set watch.views to true.");
    }
    List<Webhook> webhooks = Webhook.readAll(section.sections("webhooks"));
    AlertSettings settings =
        new AlertSettings(
            builtIns,
            section.sections("rules").stream().map(reader::custom).toList(),
            section.sections("policies").stream()
                .map(each -> reader.policy(each, masking))
                .toList(),
            section.sections("freshness").stream().map(reader::freshness).toList(),
            reader.data(section, readiness, masking),
            webhooks,
            Labels.read(section, masking),
            WatchdogSettings.read(section, webhooks),
            section.duration("fold-window", Duration.ofMinutes(5)),
            section.duration("failing-after", Duration.ofSeconds(30)),
            section.duration("author-wait", Duration.ofSeconds(2)));
    for (Webhook hook : webhooks) {
      if (hook.events().contains(Webhook.Feed.READINESS) && readiness.isEmpty()) {
        section.noEffect(
            "webhooks", hook.endpoint() + " gets no partition. Add a readiness section.");
      } else if ((!settings.enabled() && hook.events().contains(Webhook.Feed.ALERTS))
          || (hook.events().equals(List.of(Webhook.Feed.ALERTS))
              && hook.severities().isEmpty()
              && !settings.getsWatchdog(hook))) {
        section.noEffect(
            "webhooks",
            hook.endpoint() + " gets no alert. Give it severities, and turn a rule on.");
      }
    }
    return settings;
  }

  /** Whether the feed needs its topic: {@code feed-failed} alone does not ask for one. */
  public boolean enabled() {
    return builtIns.keySet().stream().anyMatch(rule -> rule != BuiltIn.FEED_FAILED)
        || !rules.isEmpty()
        || !data.equals(DataRuleSettings.NONE)
        || watchdog != null
        || standingRules().findAny().isPresent();
  }

  /**
   * Standing rules must hear that a table is current: a tenth of the shortest limit apart, from 1 s
   * to 30 s.
   */
  public SourceNeeds sourceNeeds() {
    long tenthMs =
        Stream.concat(freshness.stream().map(Freshness::within), data.waits())
            .mapToLong(limit -> limit.toMillis() / 10)
            .reduce(30_000, Math::min);
    return new SourceNeeds(
        standingRules().flatMap(rule -> rule.tables().include().stream()).distinct().toList(),
        Duration.ofMillis(Math.max(1000, tenthMs)),
        List.copyOf(labels.properties().values()));
  }

  /** Those whose alerts last until they are resolved. */
  public Stream<Rule> standingRules() {
    return Streams.concat(
        policies.stream().map(PropertyPolicy::rule),
        freshness.stream().map(Freshness::rule),
        data.timedRules());
  }

  /** The names of the rules whose alerts may still be resolved. */
  public Set<String> standingRuleNames() {
    return Stream.concat(
            standingRules().map(Rule::name),
            Stream.of(BuiltIn.TABLE_FAILING, BuiltIn.VIEW_BROKEN).map(BuiltIn::ruleName))
        .collect(Collectors.toSet());
  }

  /** The names of all the rules that are on, except the watchdog, which nothing silences. */
  public Set<String> ruleNames() {
    return Streams.concat(
            builtIns.values().stream(),
            rules.stream().map(CustomRule::rule),
            standingRules(),
            data.quality().stream().map(DataRuleSettings.QualityRule::rule),
            data.readiness().stream().map(DataRuleSettings.ReadinessRule::rule))
        .map(Rule::name)
        .collect(Collectors.toSet());
  }

  /** Whether an alert, a partition's event or a request's goes to a webhook. */
  public boolean routes(ChangeEvent event, Webhook hook) {
    boolean isWatchdog = event.data() instanceof Alert alert && alert.expiresAt() != null;
    return isWatchdog ? getsWatchdog(hook) : hook.wants(event);
  }

  /** The rule, if it is on for this table. */
  public Optional<Rule> builtIn(BuiltIn rule, String table) {
    return Optional.ofNullable(builtIns.get(rule)).filter(on -> on.tables().matches(table));
  }

  private boolean getsWatchdog(Webhook hook) {
    return watchdog != null && watchdog.webhooks().contains(hook.endpoint().name());
  }
}
