package dev.bergwatch.cli.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Streams;
import dev.bergwatch.analysis.alerts.Severity;
import dev.bergwatch.analysis.alerts.Violation;
import dev.bergwatch.analysis.maintenance.TableHealth;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceRequest;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * One table of {@code bergwatch lake}. It is small, since one is held for every table.
 *
 * @param size of {@code main}, as its summary has it
 * @param lastCommitMs of the head of {@code main}; null if there is none
 * @param error why the table, or its manifests, could not be read
 */
record TableOverview(
    String table,
    @JsonUnwrapped TableSize size,
    @JsonIgnore @Nullable Long lastCommitMs,
    List<Violation> brokenPolicies,
    List<Maintenance> maintenance,
    @Nullable String error) {
  static final Comparator<TableOverview> WORST_FIRST =
      Comparator.<TableOverview, Boolean>comparing(table -> table.error() == null)
          .thenComparingInt(table -> -table.severity())
          .thenComparingDouble(table -> -table.priority())
          .thenComparing(TableOverview::table);

  /** The requests of one action, added up. The priority is their highest. */
  record Maintenance(MaintenanceAction action, int requests, long files, double priority) {
    static Maintenance of(MaintenanceRequest request) {
      return new Maintenance(request.action(), 1, request.files(), request.priority());
    }

    Maintenance plus(Maintenance other) {
      return new Maintenance(
          action,
          requests + other.requests,
          files + other.files,
          Math.max(priority, other.priority));
    }
  }

  /** Something wrong, in words. The kind is one word, to filter by. */
  record Problem(String kind, boolean grave, String text) {}

  /** Empty for a name that is no Iceberg table, or no longer one. */
  static Optional<TableOverview> read(
      CatalogClient client, TableName name, Config config, Instant now) {
    try {
      return client.poll(name, null) instanceof Poll.Found found
          ? Optional.of(of(found.head(), config, now))
          : Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(
          new TableOverview(
              name.key(), TableSize.UNKNOWN, null, List.of(), List.of(), Failures.describe(e)));
    }
  }

  private static TableOverview of(TableHead head, Config config, Instant now) {
    Map<MaintenanceAction, Maintenance> byAction = new LinkedHashMap<>();
    String error = null;
    try {
      TableHealth.requestsOf(head, config.maintenance(), config.masking())
          .forEach(each -> byAction.merge(each.action(), Maintenance.of(each), Maintenance::plus));
    } catch (RuntimeException e) {
      error = Failures.describe(e);
    }
    Snapshot current = head.metadata().currentSnapshot();
    return new TableOverview(
        head.name().key(),
        TableSize.of(current),
        current == null ? null : current.timestampMillis(),
        Violation.allOf(head, config.alerts(), config.masking(), now),
        List.copyOf(byAction.values()),
        error);
  }

  @JsonProperty
  @Nullable String lastCommitAt() {
    return lastCommitMs == null ? null : EventJson.time(lastCommitMs);
  }

  List<Problem> problems() {
    return Streams.concat(
            Stream.ofNullable(error).map(cause -> new Problem("unreadable", true, cause)),
            brokenPolicies.stream()
                .map(
                    broken ->
                        new Problem(
                            "policy",
                            broken.severity() == Severity.CRITICAL,
                            broken.rule() + ", " + broken.message())),
            maintenance.stream()
                .map(
                    work ->
                        new Problem(
                            "maintenance",
                            false,
                            work.action().procedure()
                                + ", "
                                + Text.count(work.files(), ChangeWords.inputOf(work.action())))))
        .toList();
  }

  private int severity() {
    return brokenPolicies.stream().mapToInt(each -> each.severity().rank()).max().orElse(0);
  }

  private double priority() {
    return maintenance.stream().mapToDouble(Maintenance::priority).max().orElse(-1);
  }
}
