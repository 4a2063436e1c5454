package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.model.policy.TableFilter;

/** The rules that are on unless the configuration says otherwise. */
public enum BuiltIn {
  SENSITIVE_PROPERTY(Severity.WARNING),
  LOCATION_CHANGED(Severity.WARNING),
  FORMAT_UPGRADE(Severity.WARNING),
  BREAKING_SCHEMA(Severity.CRITICAL),
  MAIN_REWRITTEN(Severity.CRITICAL),
  TABLE_DROPPED(Severity.CRITICAL),
  RECORDS_HALVED(Severity.CRITICAL),
  GAP(Severity.WARNING),
  TABLE_FAILING(Severity.WARNING),
  FILE_MISMATCH(Severity.CRITICAL),
  FEED_FAILED(Severity.WARNING),
  VIEW_BROKEN(Severity.CRITICAL);

  private final Severity severity;

  BuiltIn(Severity severity) {
    this.severity = severity;
  }

  public String ruleName() {
    return Values.name(this);
  }

  public Rule byDefault() {
    return new Rule(ruleName(), severity, TableFilter.ALL);
  }
}
