package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every kind of rule has.
 *
 * @param name no other rule has it
 * @param severity for the tables that no entry of {@code severities} covers
 * @param severities what the configuration says
 */
public record Rule(
    String name,
    Severity severity,
    TableFilter tables,
    Overrides<TableSeverity> severities,
    @Nullable String runbook)
    implements Serializable {

  /** The rule's severity for some tables. */
  public record TableSeverity(List<Glob> tables, Severity severity) implements Overrides.Entry {}

  public Rule(String name, Severity severity, TableFilter tables) {
    this(name, severity, tables, new Overrides<>(List.of()), null);
  }

  Severity severityOf(String table) {
    return severities.valueOf(table, TableSeverity::severity, severity);
  }

  /** For a case that is milder or graver than the rule's others. The configuration still wins. */
  Rule byDefault(Severity other) {
    return new Rule(name, other, tables, severities, runbook);
  }

  /** For trouble with the rule itself, which can wait until the morning. */
  Rule atMostWarning(String table) {
    Severity milder = severityOf(table) == Severity.INFO ? Severity.INFO : Severity.WARNING;
    return new Rule(name, milder, tables, new Overrides<>(List.of()), runbook);
  }

  /** For a change that can lose nothing, which no configuration should page for. */
  Rule harmless() {
    return new Rule(name, Severity.INFO, tables, new Overrides<>(List.of()), runbook);
  }
}
