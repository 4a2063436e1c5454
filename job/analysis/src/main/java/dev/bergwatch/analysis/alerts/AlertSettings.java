package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.Section;
import java.io.Serializable;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@code alerts} section of the configuration. */
public final class AlertSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Map<BuiltIn, Rule> builtIns = new EnumMap<>(BuiltIn.class);
  private final List<CustomRule> rules;
  private final List<PropertyPolicy> policies;
  private final List<Freshness> freshness;
  private final List<Webhook> webhooks;
  private final Duration foldWindow;
  private final Duration failingAfter;

  private AlertSettings(Section section) {
    RuleSections reader = new RuleSections();
    Section builtIn = section.section("built-in");
    for (BuiltIn rule : BuiltIn.values()) {
      reader.builtIn(builtIn, rule).ifPresent(on -> builtIns.put(rule, on));
    }
    rules = section.sections("rules").stream().map(reader::custom).toList();
    policies = section.sections("policies").stream().map(reader::policy).toList();
    freshness = section.sections("freshness").stream().map(reader::freshness).toList();
    webhooks = Webhook.readAll(section.sections("webhooks"));
    foldWindow = section.duration("fold-window", Duration.ofMinutes(5));
    failingAfter = section.duration("failing-after", Duration.ofSeconds(30));
  }

  /** Reads the section, compiling every expression so that a mistake is found with its line. */
  public static AlertSettings read(Section section) {
    return new AlertSettings(section);
  }

  public boolean anyRule() {
    return !builtIns.isEmpty() || !rules.isEmpty() || standingRules().findAny().isPresent();
  }

  /** The rule, if it is on. */
  Optional<Rule> builtIn(BuiltIn rule) {
    return Optional.ofNullable(builtIns.get(rule));
  }

  /** The rule, if it is on for this table. */
  Optional<Rule> builtIn(BuiltIn rule, String table) {
    return builtIn(rule).filter(on -> on.tables().matches(table));
  }

  /** The policies and the freshness limits. */
  public Stream<Rule> standingRules() {
    return Stream.concat(
        policies.stream().map(PropertyPolicy::rule), freshness.stream().map(Freshness::rule));
  }

  public List<CustomRule> rules() {
    return rules;
  }

  List<PropertyPolicy> policies() {
    return policies;
  }

  public List<Freshness> freshness() {
    return freshness;
  }

  public List<Webhook> webhooks() {
    return webhooks;
  }

  Duration foldWindow() {
    return foldWindow;
  }

  Duration failingAfter() {
    return failingAfter;
  }
}
