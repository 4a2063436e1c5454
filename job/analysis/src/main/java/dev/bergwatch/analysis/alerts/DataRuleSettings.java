package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.quality.ColumnCheck;
import dev.bergwatch.analysis.readiness.Readiness;
import dev.bergwatch.model.policy.Glob;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules that judge a table's data by its statistics. */
public record DataRuleSettings(
    List<QualityRule> quality, List<AnomalyRule> anomalies, List<ReadinessRule> readiness)
    implements Serializable {

  public static final DataRuleSettings NONE = new DataRuleSettings(List.of(), List.of(), List.of());

  /** An entry of {@code alerts.quality}. */
  public record QualityRule(Rule rule, ColumnCheck check) implements Serializable {}

  /** An entry of {@code alerts.anomalies}. The zone is that of its tables' days and weeks. */
  public record AnomalyRule(Rule rule, ZoneId zone) implements Serializable {}

  /** An entry of {@code readiness}. The rule is for its alerts. */
  public record ReadinessRule(Rule rule, Readiness readiness) implements Serializable {}

  public List<QualityRule> qualityOf(String table) {
    return quality.stream().filter(each -> each.rule().tables().matches(table)).toList();
  }

  /** The first that matches: a second would only say the same. */
  public Optional<AnomalyRule> anomaliesOf(String table) {
    return anomalies.stream().filter(each -> each.rule().tables().matches(table)).findFirst();
  }

  public Optional<ReadinessRule> readinessOf(String table) {
    return readiness.stream().filter(each -> each.rule().tables().matches(table)).findFirst();
  }

  /** The tables whose retained commits the source must tell. */
  public List<Glob> learningTables() {
    return anomalies.stream().flatMap(each -> each.rule().tables().include().stream()).toList();
  }

  /** Those for which the passing of time matters. */
  Stream<Rule> timedRules() {
    return Stream.concat(
        anomalies.stream().map(AnomalyRule::rule),
        readiness.stream()
            .filter(each -> each.readiness().shortestWait().isPresent())
            .map(ReadinessRule::rule));
  }

  Stream<Duration> waits() {
    return readiness.stream().flatMap(each -> each.readiness().shortestWait().stream());
  }
}
