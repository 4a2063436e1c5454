package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.model.policy.Glob;
import java.io.Serializable;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The {@code alerts} section of the configuration.
 *
 * @param builtIns those that are on
 */
public record AlertSettings(
    Map<BuiltIn, Rule> builtIns,
    List<CustomRule> rules,
    List<PropertyPolicy> policies,
    List<Freshness> freshness,
    List<Webhook> webhooks,
    Duration foldWindow,
    Duration failingAfter)
    implements Serializable {

  /** Reads the section, compiling every expression so that a mistake is found with its line. */
  public static AlertSettings read(Section section) {
    RuleSections reader = new RuleSections();
    Section builtIn = section.section("built-in");
    Map<BuiltIn, Rule> builtIns = new EnumMap<>(BuiltIn.class);
    for (BuiltIn rule : BuiltIn.values()) {
      reader.builtIn(builtIn, rule).ifPresent(on -> builtIns.put(rule, on));
    }
    return new AlertSettings(
        builtIns,
        section.sections("rules").stream().map(reader::custom).toList(),
        section.sections("policies").stream().map(reader::policy).toList(),
        section.sections("freshness").stream().map(reader::freshness).toList(),
        Webhook.readAll(section.sections("webhooks")),
        section.duration("fold-window", Duration.ofMinutes(5)),
        section.duration("failing-after", Duration.ofSeconds(30)));
  }

  /** Whether the feed needs its topic: {@code feed-failed} alone does not ask for one. */
  public boolean enabled() {
    return builtIns.keySet().stream().anyMatch(rule -> rule != BuiltIn.FEED_FAILED)
        || !rules.isEmpty()
        || standingRules().findAny().isPresent();
  }

  /** The tables for which the source must say when they are current. */
  public List<Glob> currencyTables() {
    return standingRules().flatMap(rule -> rule.tables().include().stream()).distinct().toList();
  }

  /** How often it must say so: a tenth of the shortest freshness limit, from 1 s to 30 s. */
  public Duration currencyInterval() {
    long tenthMs =
        freshness.stream()
            .mapToLong(limit -> limit.within().toMillis() / 10)
            .reduce(30_000, Math::min);
    return Duration.ofMillis(Math.max(1000, tenthMs));
  }

  /** The policies and the freshness limits. */
  public Stream<Rule> standingRules() {
    return Stream.concat(
        policies.stream().map(PropertyPolicy::rule), freshness.stream().map(Freshness::rule));
  }

  /** The rule, if it is on for this table. */
  Optional<Rule> builtIn(BuiltIn rule, String table) {
    return Optional.ofNullable(builtIns.get(rule)).filter(on -> on.tables().matches(table));
  }
}
