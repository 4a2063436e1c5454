package dev.bergwatch.console.query;

import com.google.common.collect.Lists;
import dev.bergwatch.analysis.alerts.Severity;
import dev.bergwatch.console.query.Select.SortKey;
import dev.bergwatch.console.store.AlertState;
import dev.bergwatch.console.store.Sql;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A list of alerts: open and silenced ones the gravest first, others the newest first.
 *
 * @param state null for all
 * @param tableIds null for all tables
 * @param rules none for all
 */
public record AlertQuery(
    @Nullable AlertState state,
    @Nullable List<Long> tableIds,
    List<String> rules,
    @Nullable Severity severity,
    @Nullable String alertId) {

  public static AlertQuery of(@Nullable AlertState state) {
    return new AlertQuery(state, null, List.of(), null, null);
  }

  public AlertQuery in(@Nullable AlertState other) {
    return new AlertQuery(other, tableIds, rules, severity, alertId);
  }

  public AlertQuery ofTable(long id) {
    return new AlertQuery(state, List.of(id), rules, severity, alertId);
  }

  public AlertQuery ofRules(List<String> names) {
    return new AlertQuery(state, tableIds, names, severity, alertId);
  }

  public AlertQuery withId(String id) {
    return new AlertQuery(state, tableIds, rules, severity, id);
  }

  public long count(Handle handle) {
    return select().count(handle, "*");
  }

  public long countTables(Handle handle) {
    return select().count(handle, "DISTINCT table_id");
  }

  public Page<AlertItem> page(Handle handle, Paging paging) {
    List<SortKey> keys =
        Stream.of("severity", "raised_ms", "seq")
            .skip(state == null || state == AlertState.PAST ? 1 : 0)
            .map(SortKey::number)
            .toList();
    return select()
        .page(handle, "alerts.*", keys, true, paging, (row, context) -> AlertItem.read(row));
  }

  private Select select() {
    Select select =
        new Select("alerts")
            // A table has few alerts. Without statistics, SQLite would sooner walk a whole state's.
            .whereGiven(
                tableIds == null ? "state = ?" : "state || '' = ?",
                state == null ? null : state.name())
            .whereGiven("severity = ?", severity == null ? null : severity.rank())
            .whereGiven("alert_id = ?", alertId == null ? null : Sql.key(alertId))
            .whereIn("table_id", tableIds);
    return rules.isEmpty() ? select : select.whereIn("rule", Lists.transform(rules, Sql::key));
  }
}
