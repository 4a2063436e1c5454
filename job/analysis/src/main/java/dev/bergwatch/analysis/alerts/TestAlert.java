package dev.bergwatch.analysis.alerts;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.policy.TableFilter;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An alert that only shows whether alerts arrive. */
public final class TestAlert {
  private TestAlert() {}

  /**
   * Each has an id of its own, so that no receiver takes it for a repeat.
   *
   * @param table null for one about the job itself
   */
  public static Event of(
      Severity severity, @Nullable TableName table, Map<String, String> labels, Instant now) {
    String any = CatalogTrouble.WHOLE_CATALOG;
    String occasion = UUID.randomUUID().toString();
    EventScope scope =
        new EventScope(
            occasion,
            table == null ? any : table.catalog(),
            table == null ? any : table.subject(),
            null,
            null,
            now.toEpochMilli(),
            occasion);
    return new Cause(scope, null, false, labels)
        .raise(
            new Rule("test-alert", severity, TableFilter.ALL),
            RuleMatch.of(null, "This is a test, sent by bergwatch test-alert. Nothing is wrong"));
  }
}
