package dev.bergwatch.analysis.maintenance;

import static dev.bergwatch.model.event.MaintenanceAction.EXPIRE_SNAPSHOTS;
import static dev.bergwatch.model.event.MaintenanceAction.REWRITE_DATA_FILES;
import static dev.bergwatch.model.event.MaintenanceAction.REWRITE_MANIFESTS;
import static dev.bergwatch.model.event.MaintenanceAction.REWRITE_POSITION_DELETE_FILES;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.scan.FileRewrites;
import dev.bergwatch.connectors.scan.ManifestRewrites;
import dev.bergwatch.connectors.scan.PartitionFilter;
import dev.bergwatch.connectors.scan.PartitionFilters;
import dev.bergwatch.connectors.scan.SnapshotExpiry;
import dev.bergwatch.connectors.scan.Work;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Plans for a live table, for the job and for {@code health} alike. Thread-safe. */
public final class MaintenancePlanner {

  private final MaintenanceSettings settings;
  private final Masking masking;

  public MaintenancePlanner(MaintenanceSettings settings, Masking masking) {
    this.settings = settings;
    this.masking = masking;
  }

  MaintenancePlan plan(TableHead head, PlanScope scope) {
    return plan(head, scope, Dialects.of(head.name(), settings))
        .measuring(scope.open(), head, masking, settings.limits().checkTimeout().dividedBy(4));
  }

  MaintenancePlan plan(TableHead head, PlanScope scope, Dialects dialects) {
    // Taken first, so that no snapshot can pass its age unseen between the plan and the review.
    long nowMs = System.currentTimeMillis();
    Table table = head.table();
    TableOptions options = TableOptions.of(table.properties());
    Policy policy = settings.policyOf(head.name().key(), options);
    Set<MaintenanceAction> actions = new HashSet<>(policy.actions());
    if (!SnapshotExpiry.allowed(table)) {
      actions.remove(EXPIRE_SNAPSHOTS);
    }
    List<PlannedAction> plannedActions = new ArrayList<>();
    Set<Partition> examined = planFiles(head, table, policy, scope, dialects, plannedActions);
    if (actions.contains(REWRITE_MANIFESTS)) {
      ManifestRewrites.plan(table, policy.minSmallManifests())
          .forEach(
              (specId, work) ->
                  plannedActions.add(
                      new PlannedAction(
                          Target.manifests(specId),
                          work,
                          dialects.spark().rewriteManifests(specId),
                          dialects.say(table, other -> other.rewriteManifests(table)))));
    }
    long reviewAtMs = Long.MAX_VALUE;
    if (actions.contains(EXPIRE_SNAPSHOTS)) {
      Work expired = SnapshotExpiry.plan(table);
      if (expired.inputs() >= policy.minExpiredSnapshots()) {
        plannedActions.add(
            new PlannedAction(
                Target.EXPIRY,
                expired,
                dialects.spark().expireSnapshots(),
                dialects.say(table, other -> other.expireSnapshots(table))));
      } else {
        reviewAtMs = SnapshotExpiry.nextChange(table, nowMs).orElse(Long.MAX_VALUE);
      }
    }
    plannedActions.sort(
        Comparator.comparingDouble(PlannedAction::priority)
            .reversed()
            .thenComparing(PlannedAction::sql));
    Snapshot snapshot = table.currentSnapshot();
    return new MaintenancePlan(
        Objects.requireNonNullElse(head.uuid(), table.location()),
        head.version().ref(),
        snapshot == null ? null : Long.toString(snapshot.snapshotId()),
        options,
        actions,
        examined,
        plannedActions,
        reviewAtMs,
        Map.of());
  }

  /** Adds the actions for the scope's partitions, and returns those read: null for all. */
  private @Nullable Set<Partition> planFiles(
      TableHead head,
      Table table,
      Policy policy,
      PlanScope scope,
      Dialects dialects,
      List<PlannedAction> plannedActions) {
    PartitionFilters partitionFilters = new PartitionFilters(head.metadata(), masking);
    int specId = table.spec().specId();
    List<PartitionFilter> filters = filters(table, partitionFilters, scope);
    FileRewrites rewrites = new FileRewrites(table, policy.rules(), partitionFilters);
    boolean rewritesData = policy.actions().contains(REWRITE_DATA_FILES);
    boolean rewritesDeletes = policy.actions().contains(REWRITE_POSITION_DELETE_FILES);
    FileRewrites.Plans plans = rewrites.plan(filters, rewritesData, rewritesDeletes);
    if ((plans.data().indivisible() || plans.deletes().indivisible())
        && !filters.contains(PartitionFilter.WHOLE_TABLE)) {
      filters = List.of(PartitionFilter.WHOLE_TABLE);
      plans = rewrites.plan(filters, rewritesData, rewritesDeletes);
    }
    Set<Partition> examined =
        filters.contains(PartitionFilter.WHOLE_TABLE)
            ? null
            : filters.stream()
                .map(filter -> new Partition(specId, filter.partition()))
                .collect(Collectors.toSet());
    for (MaintenanceAction action : List.of(REWRITE_DATA_FILES, REWRITE_POSITION_DELETE_FILES)) {
      boolean data = action == REWRITE_DATA_FILES;

      (data ? plans.data() : plans.deletes())
          .statements()
          .forEach(
              (filter, work) -> {
                Partition partition = new Partition(specId, filter.partition());
                // A filter can let in a part of a neighbouring partition, which proves nothing
                // about it.
                if (examined == null || examined.contains(partition)) {
                  SortedMap<String, String> options =
                      data
                          ? policy.rules().dataOptions()
                          : policy
                              .rules()
                              .deleteOptions(
                                  work.reasons()
                                      .contains(MaintenanceRequest.Reason.DANGLING_DELETES));
                  plannedActions.add(
                      new PlannedAction(
                          new Target(action, partition),
                          work,
                          dialects.spark().rewrite(action, filter, options),
                          dialects.say(
                              table,
                              other ->
                                  data
                                      ? other.rewriteData(
                                          table, filter, work, rewrites.targetBytes())
                                      : other.rewriteDeletes())));
                }
              });
    }
    return examined;
  }

  private static List<PartitionFilter> filters(
      Table table, PartitionFilters partitionFilters, PlanScope scope) {
    List<PartitionFilter> whole = List.of(PartitionFilter.WHOLE_TABLE);
    if (scope.whole()) {
      return whole;
    }
    Set<PartitionFilter> filters = new LinkedHashSet<>();
    for (Partition partition : scope.partitions()) {
      PartitionFilter filter =
          partitionFilters
              .named(partition.specId(), partition.values())
              .orElse(PartitionFilter.WHOLE_TABLE);
      // The planner puts the files of older specs with the partition whose values are all null.
      boolean joinsOlderSpecs =
          table.specs().size() > 1
              && filter.partition().values().stream().allMatch(Objects::isNull);
      if (filter.conditions().isEmpty() || joinsOlderSpecs) {
        return whole;
      }
      filters.add(filter);
    }
    // A request that was cut along other lines overlaps these filters in ways we cannot tell.
    boolean sameLines =
        scope.known().stream()
            .allMatch(
                known ->
                    partitionFilters
                        .named(known.specId(), known.values())
                        .filter(filter -> filter.partition().equals(known.values()))
                        .isPresent());
    return sameLines || filters.isEmpty() ? List.copyOf(filters) : whole;
  }
}
