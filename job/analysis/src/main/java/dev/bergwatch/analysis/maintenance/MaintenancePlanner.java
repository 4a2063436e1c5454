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
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Reaches the verdict on a live table, for the job and for {@code health} alike. Thread-safe. */
public final class MaintenancePlanner {

  private final MaintenanceSettings settings;
  private final Masking masking;

  public MaintenancePlanner(MaintenanceSettings settings, Masking masking) {
    this.settings = settings;
    this.masking = masking;
  }

  MaintenancePlan examine(TableHead head, PlanScope question) {
    return examine(head, question, SparkSql.of(head.name(), settings));
  }

  MaintenancePlan examine(TableHead head, PlanScope question, SparkSql spark) {
    // Taken first, so that no snapshot can pass its age unseen between the plan and the review.
    long nowMs = System.currentTimeMillis();
    Table table = head.table();
    TableOptions options = TableOptions.of(table.properties());
    Policy policy = settings.policyOf(head.name().key(), options);
    Set<MaintenanceAction> actions = new HashSet<>(policy.actions());
    if (!SnapshotExpiry.allowed(table)) {
      actions.remove(EXPIRE_SNAPSHOTS);
    }
    List<PlannedAction> needs = new ArrayList<>();
    Set<Partition> examined = examineFiles(head, policy, question, spark, needs);
    if (actions.contains(REWRITE_MANIFESTS)) {
      ManifestRewrites.plan(table, policy.minSmallManifests())
          .forEach(
              (specId, work) ->
                  needs.add(
                      new PlannedAction(
                          Target.manifests(specId), work, spark.rewriteManifests(specId))));
    }
    long reviewAtMs = Long.MAX_VALUE;
    if (actions.contains(EXPIRE_SNAPSHOTS)) {
      Work expired = SnapshotExpiry.plan(table);
      if (expired.inputs() >= policy.minExpiredSnapshots()) {
        needs.add(new PlannedAction(Target.EXPIRY, expired, spark.expireSnapshots()));
      } else {
        reviewAtMs = SnapshotExpiry.nextChange(table, nowMs).orElse(Long.MAX_VALUE);
      }
    }
    needs.sort(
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
        needs,
        reviewAtMs);
  }

  /** Adds the needs of the question's partitions, and returns those read: null for all. */
  private @Nullable Set<Partition> examineFiles(
      TableHead head,
      Policy policy,
      PlanScope question,
      SparkSql spark,
      List<PlannedAction> needs) {
    Table table = head.table();
    PartitionFilters slicer = new PartitionFilters(head.metadata(), masking);
    int specId = table.spec().specId();
    List<PartitionFilter> slices = slices(table, slicer, question);
    FileRewrites rewrites = new FileRewrites(table, policy.rules(), slicer);
    boolean rewritesData = policy.actions().contains(REWRITE_DATA_FILES);
    boolean rewritesDeletes = policy.actions().contains(REWRITE_POSITION_DELETE_FILES);
    FileRewrites.Plans plans = rewrites.plan(slices, rewritesData, rewritesDeletes);
    if ((plans.data().indivisible() || plans.deletes().indivisible())
        && !slices.contains(PartitionFilter.WHOLE_TABLE)) {
      slices = List.of(PartitionFilter.WHOLE_TABLE);
      plans = rewrites.plan(slices, rewritesData, rewritesDeletes);
    }
    Set<Partition> examined =
        slices.contains(PartitionFilter.WHOLE_TABLE)
            ? null
            : slices.stream()
                .map(slice -> new Partition(specId, slice.partition()))
                .collect(Collectors.toSet());
    for (MaintenanceAction action : List.of(REWRITE_DATA_FILES, REWRITE_POSITION_DELETE_FILES)) {
      boolean data = action == REWRITE_DATA_FILES;
      SortedMap<String, String> options =
          data ? policy.rules().dataOptions() : policy.rules().deleteOptions();
      (data ? plans.data() : plans.deletes())
          .statements()
          .forEach(
              (slice, work) -> {
                Partition partition = new Partition(specId, slice.partition());
                // A filter can let in a part of a neighbouring partition, which proves nothing
                // about it.
                if (examined == null || examined.contains(partition)) {
                  needs.add(
                      new PlannedAction(
                          new Target(action, partition),
                          work,
                          spark.rewrite(action, slice, options)));
                }
              });
    }
    return examined;
  }

  private static List<PartitionFilter> slices(
      Table table, PartitionFilters slicer, PlanScope question) {
    List<PartitionFilter> whole = List.of(PartitionFilter.WHOLE_TABLE);
    if (question.whole()) {
      return whole;
    }
    Set<PartitionFilter> slices = new LinkedHashSet<>();
    for (Partition partition : question.partitions()) {
      PartitionFilter slice =
          slicer.named(partition.specId(), partition.values()).orElse(PartitionFilter.WHOLE_TABLE);
      // The planner puts the files of older specs with the partition whose values are all null.
      boolean joinsOlderSpecs =
          table.specs().size() > 1 && slice.partition().values().stream().allMatch(Objects::isNull);
      if (slice.conditions().isEmpty() || joinsOlderSpecs) {
        return whole;
      }
      slices.add(slice);
    }
    // A request that was cut along other lines overlaps these slices in ways we cannot tell.
    boolean sameLines =
        question.known().stream()
            .allMatch(
                known ->
                    slicer
                        .named(known.specId(), known.values())
                        .filter(slice -> slice.partition().equals(known.values()))
                        .isPresent());
    return sameLines || slices.isEmpty() ? List.copyOf(slices) : whole;
  }
}
