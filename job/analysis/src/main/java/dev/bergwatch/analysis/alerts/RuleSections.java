package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.alerts.DataRuleSettings.AnomalyRule;
import dev.bergwatch.analysis.alerts.DataRuleSettings.QualityRule;
import dev.bergwatch.analysis.alerts.DataRuleSettings.ReadinessRule;
import dev.bergwatch.analysis.quality.ColumnCheck;
import dev.bergwatch.analysis.readiness.Readiness;
import dev.bergwatch.analysis.settings.OverrideSections;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads each kind of rule, and sees that no two rules share a name. */
final class RuleSections {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N} ._-]{0,99}");
  private static final Pattern TYPE_LITERAL =
      Pattern.compile("(?<![\\w.])type\\s*[=!]=\\s*[\"']([^\"']*)[\"']");

  /** The rule of the entries of {@code readiness} that have no name. */
  private static final String NOT_READY = "partition-not-ready";

  private final Set<String> names = new HashSet<>();

  /** A flag, or a mapping with another severity or other tables. Empty when it is off. */
  Optional<Rule> builtIn(Section builtIns, BuiltIn builtIn) {
    Rule standard = builtIn.byDefault();
    // Younger than the first release, whose users may have given its name to a rule of their own.
    if (builtIn != BuiltIn.FEED_FAILED && builtIn != BuiltIn.VIEW_BROKEN) {
      names.add(standard.name());
    }
    if (!builtIns.hasSection(standard.name())) {
      return Optional.of(standard).filter(rule -> builtIns.flag(rule.name(), true));
    }
    Section section = builtIns.section(standard.name());
    Rule changed = rule(standard.name(), standard.severity(), section);
    return Optional.of(changed).filter(rule -> section.flag("enabled", true));
  }

  CustomRule custom(Section section) {
    Rule rule = rule(section);
    String when = section.required("when", RuleSections::condition, "false");
    String message = section.optional("message", text -> new MessageTemplate(text).toString());
    return new CustomRule(
        rule, when, Objects.requireNonNullElse(message, "A {{ type }} event matched the rule"));
  }

  PropertyPolicy policy(Section section, Masking masking) {
    return PropertyPolicy.read(rule(section), section, masking);
  }

  Freshness freshness(Section section) {
    return new Freshness(
        rule(section), section.required("within", Values::interval, Duration.ZERO));
  }

  DataRuleSettings data(Section alerts, List<Section> readiness, Masking masking) {
    return new DataRuleSettings(
        alerts.sections("quality").stream()
            .map(each -> new QualityRule(rule(each), new ColumnCheck(each, masking)))
            .toList(),
        alerts.sections("anomalies").stream()
            .map(
                each ->
                    new AnomalyRule(rule(each), each.parsed("zone", Values::zone, ZoneOffset.UTC)))
            .toList(),
        readiness.stream()
            .map(
                each ->
                    new ReadinessRule(
                        each.has("name") ? rule(each) : rule(NOT_READY, Severity.WARNING, each),
                        Readiness.read(each, masking)))
            .toList());
  }

  static TableFilter tables(Section section) {
    return new TableFilter(
        section.tables("tables", TableFilter.ALL.include()), section.tables("exclude", List.of()));
  }

  /** The section's name, which must not be among those taken, and is added to them. */
  static String name(Section section, Set<String> taken) {
    String name = section.requiredText("name");
    if (section.has("name") && !NAME.matcher(name).matches()) {
      section.problem(
          "name", "expected at most 100 letters, digits, spaces, dots, dashes and underscores.");
    } else if (section.has("name") && !taken.add(name)) {
      section.problem("name", name + " is already in use. Choose another name.");
    }
    return name;
  }

  private Rule rule(Section section) {
    return rule(name(section, names), Severity.WARNING, section);
  }

  private static Rule rule(String name, Severity byDefault, Section section) {
    List<Rule.TableSeverity> severities = new ArrayList<>();
    for (Section override : OverrideSections.read(section)) {
      override.require("severity");
      severities.add(
          new Rule.TableSeverity(
              override.tables("tables", List.of()), override.choice("severity", byDefault)));
    }
    if (section.has("severity")) {
      severities.add(
          new Rule.TableSeverity(TableFilter.ALL.include(), section.choice("severity", byDefault)));
    }
    return new Rule(
        name, byDefault, tables(section), new Overrides<>(severities), runbook(section));
  }

  static @Nullable String runbook(Section section) {
    return section.optional("runbook", text -> Endpoint.parse(text).toASCIIString());
  }

  private static String condition(String text) {
    CelExpression.condition(text);
    if (text.contains(EventType.VERSION_ATTRIBUTED.shortName())) {
      throw new IllegalArgumentException(
          "rules do not see version.attributed events. Match the change itself: its alert names the actor");
    }
    // Valid CEL, but a rule with a misspelt type would never fire and nobody would know.
    Matcher literal = TYPE_LITERAL.matcher(text);
    while (literal.find()) {
      String written = literal.group(1);
      EventType type = EventType.named(written).orElse(null);
      if (type == null) {
        throw new IllegalArgumentException(
            "no event has the type " + RuleMatch.oneLine(written) + ". See docs/events.md");
      }
      if (!type.wireName().equals(written)) {
        throw new IllegalArgumentException("types carry a prefix. Write " + type.wireName());
      }
      if (!type.shownToRules()) {
        throw new IllegalArgumentException(
            "rules do not see " + written + " events. See docs/alerts.md for those they do");
      }
    }
    return text;
  }
}
