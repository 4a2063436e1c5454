package dev.bergwatch.analysis.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.alerts.DataRuleSettings.AnomalyRule;
import dev.bergwatch.analysis.alerts.DataRuleSettings.QualityRule;
import dev.bergwatch.analysis.alerts.DataRuleSettings.ReadinessRule;
import dev.bergwatch.analysis.anomalies.AnomalyDetector;
import dev.bergwatch.analysis.feed.Findings;
import dev.bergwatch.analysis.quality.CheckedColumn;
import dev.bergwatch.analysis.readiness.ReadinessOutput;
import dev.bergwatch.analysis.readiness.TableReadiness;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.digest.SnapshotSummaryView;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.SchemaChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.TableBaseline;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One table's quality rules, anomalies and readiness. Nothing is kept for one that is not set. */
final class DataRules {
  /** By rule. */
  private final Map<String, CheckedColumn> checked = new TreeMap<>();

  private @Nullable AnomalyDetector anomalies;
  private @Nullable TableReadiness readiness;

  /**
   * @param folded takes the alerts that may be folded with their repeats
   */
  void accept(
      DataRuleSettings settings,
      ChangeEvent event,
      long nowMs,
      StandingRules standing,
      Consumer<Event> folded) {
    Function<Rule, Findings> findings = rule -> new RuleFindings(rule, standing, folded);
    checkQuality(settings.qualityOf(event.table()), event, findings);

    AnomalyRule usual = settings.anomaliesOf(event.table()).orElse(null);
    if (usual == null) {
      anomalies = null;
    } else {
      anomalies = Objects.requireNonNullElseGet(anomalies, AnomalyDetector::new);
      anomalies.accept(event, nowMs, usual.zone(), findings.apply(usual.rule()));
    }

    ReadinessRule ready = settings.readinessOf(event.table()).orElse(null);
    if (ready == null) {
      readiness = null;
    } else {
      Cause cause = standing.cause();
      readiness = Objects.requireNonNullElseGet(readiness, TableReadiness::new);
      readiness.accept(
          event,
          standing.state().properties,
          new ReadinessOutput(
              ready.readiness(),
              cause.scope(),
              cause.historical(),
              findings.apply(ready.rule()),
              standing.out()));
    }
  }

  private void checkQuality(
      List<QualityRule> rules, ChangeEvent event, Function<Rule, Findings> findings) {
    checked.keySet().retainAll(rules.stream().map(each -> each.rule().name()).toList());
    JsonNode schema =
        event.data() instanceof TableBaseline baseline
            ? baseline.schema()
            : event.data() instanceof SchemaChange change ? change.schema() : null;
    for (QualityRule each : rules) {
      String name = each.check().column();
      CheckedColumn column = checked.get(each.rule().name());
      if (column == null || !column.name().equals(name)) {
        column = new CheckedColumn(name);
        checked.put(each.rule().name(), column);
      }
      if (schema != null) {
        column.schemaIs(schema);
      } else if (event.type() == EventType.SNAPSHOT_PUBLISHED) {
        SnapshotInfo snapshot = event.data(SnapshotInfo.class);
        if (new SnapshotSummaryView(snapshot).addsRows()) {
          column.judge(each.check(), snapshot, findings.apply(each.rule()));
        }
      }
    }
  }

  void write(StateWriter out) {
    out.map(checked, CheckedColumn::write);
    out.optional(anomalies, AnomalyDetector::write).optional(readiness, TableReadiness::write);
  }

  void read(StateReader in) {
    checked.putAll(in.map(CheckedColumn::read));
    anomalies = in.optional(AnomalyDetector::read);
    readiness = in.optional(TableReadiness::read);
  }
}
