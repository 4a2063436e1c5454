package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.delta.Base;
import dev.bergwatch.connectors.delta.FileDelta;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.tail.Position.Stage;
import dev.bergwatch.model.digest.Snapshots;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.PartitionPublished;
import dev.bergwatch.model.event.SnapshotCompleted;
import dev.bergwatch.model.event.SnapshotInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Reports one snapshot of a transition: its announcement, its files and its publication. */
final class SnapshotReporter {
  /** More partitions than this are read a second time for the publication, not held. */
  private static final int MAX_HELD_TOTALS = 10_000;

  private final Progress progress;
  private final EventScope scope;
  private final SnapshotPlan plan;
  private final TailSettings settings;
  private final @Nullable VersionFiles version;
  private final int item;
  private final long id;
  private @Nullable FileDelta delta;
  private @Nullable List<PartitionPublished> heldTotals;

  SnapshotReporter(
      Progress progress,
      EventScope scope,
      SnapshotPlan plan,
      TailSettings settings,
      @Nullable VersionFiles version,
      int item,
      long id) {
    this.progress = progress;
    this.scope = scope;
    this.plan = plan;
    this.settings = settings;
    this.version = version;
    this.item = item;
    this.id = id;
  }

  /** False if the version's metadata is gone and the snapshot had not been begun. */
  boolean announce() {
    if (!plan.isNew(id)) {
      return true;
    }
    if (progress.enter(item, Stage.SNAPSHOT_ADDED)) {
      if (version == null) {
        return false;
      }
      progress.finish(scope.event(EventType.SNAPSHOT_ADDED, info(version), id));
    }
    if (progress.enter(item, Stage.FILES)) {
      orGap(this::files, true);
    }
    if (progress.enter(item, Stage.SNAPSHOT_COMPLETED)) {
      Position counts = progress.transition().position();
      SnapshotCompleted completed =
          new SnapshotCompleted(
              Long.toString(id),
              counts.filesAdded(),
              counts.filesRemoved(),
              complete(),
              EventJson.snapshotId(plan.comparisonOf(id).snapshotId()));
      progress.finish(scope.event(EventType.SNAPSHOT_COMPLETED, completed, id));
    }
    return true;
  }

  /** False if the version's metadata is gone and the publication is still to be made. */
  boolean publish() {
    if (!plan.reachesMain(id)
        || progress.transition().position().isPast(item, Stage.SNAPSHOT_PUBLISHED)) {
      return true;
    }
    if (version == null) {
      return false;
    }
    if (settings.files() != FileDetail.NONE
        && complete()
        && progress.enter(item, Stage.PARTITIONS)) {
      // Where file events were sent, the totals are only their sum: nothing is lost but
      // convenience.
      orGap(this::partitions, settings.files() == FileDetail.TOTALS || !plan.isAnnounced(id));
    }
    progress.enter(item, Stage.SNAPSHOT_PUBLISHED);
    boolean whole = complete() && settings.files() != FileDetail.NONE;
    SnapshotInfo.DataFiles counts =
        new MainTotals(progress.cursor().digest(), version, settings.files() != FileDetail.NONE)
            .dataFiles(
                version.snapshot(id), progress.transition().target().snapshots().parentOf(id));
    SnapshotInfo published = info(version).published(whole, counts);
    progress.finish(
        scope.event(EventType.SNAPSHOT_PUBLISHED, whole ? withTotals(published) : published, id));
    return true;
  }

  private SnapshotInfo withTotals(SnapshotInfo published) {
    try {
      return delta().columns().addTo(published);
    } catch (LostFileException lostSinceItsPartitionsWereSent) {
      return published;
    }
  }

  private void files(Consumer<Event> out) {
    if (settings.files() == FileDetail.EVENTS) {
      delta().events(scope, out);
    } else if (settings.files() == FileDetail.TOTALS && plan.reachesMain(id)) {
      // Read here, so that a loss is told inside the snapshot.
      List<PartitionPublished> totals = new ArrayList<>();
      delta()
          .totals(
              total -> {
                if (totals.size() <= MAX_HELD_TOTALS) {
                  totals.add(total);
                }
              });
      heldTotals = totals.size() <= MAX_HELD_TOTALS ? totals : null;
    } else {
      return;
    }
    SnapshotPlan.Comparison comparison = plan.comparisonOf(id);
    if (comparison.standsIn() && comparison.snapshotId() != null && !delta().comparedWithBase()) {
      throw LostFileException.corrupt(
          "Snapshot " + comparison.snapshotId(),
          "it has expired, so the changes of the unseen commits between it and this one are missing",
          null);
    }
  }

  private void partitions(Consumer<Event> out) {
    AtomicLong count = new AtomicLong();
    Consumer<PartitionPublished> emit =
        total ->
            out.accept(
                scope.event(EventType.PARTITION_PUBLISHED, total, id, count.getAndIncrement()));
    if (heldTotals == null) {
      delta().totals(emit);
    } else {
      heldTotals.forEach(emit);
    }
  }

  private void orGap(Consumer<Consumer<Event>> stage, boolean tell) {
    try {
      progress.stream(stage);
    } catch (LostFileException | Progress.Diverged e) {
      progress.update(progress.cursor().with(progress.transition().withIncomplete(id)));
      if (tell) {
        String detail =
            "Some files of snapshot " + id + " cannot be reported: " + Failures.describe(e);
        progress.finish(scope.event(EventType.GAP_DETECTED, Gap.inFilesOf(id, detail), id));
      }
    }
  }

  private FileDelta delta() {
    if (delta == null) {
      VersionFiles source = VersionFiles.required(version, progress.transition());
      Base base = base(source.metadata());
      delta = source.files().delta(source.metadata(), source.snapshot(id), base);
      if (!delta.comparedWithBase() && !(base instanceof Base.Unknown)) {
        // Removals now come from the snapshot's own manifests, which gives them other ids.
        progress.mayDifferFromFirstTime();
      }
    }
    return delta;
  }

  private Base base(TableMetadata metadata) {
    SnapshotPlan.Comparison comparison = plan.comparisonOf(id);
    if (comparison.snapshotId() == null) {
      return Base.none();
    }
    Snapshot listed = metadata.snapshot(comparison.snapshotId());
    if (listed != null) {
      return Base.of(listed);
    }
    return comparison.manifestList() == null
        ? Base.unknown()
        : Base.list(comparison.snapshotId(), comparison.manifestList());
  }

  private boolean complete() {
    return !progress.transition().incomplete().contains(id);
  }

  private SnapshotInfo info(VersionFiles source) {
    return Snapshots.describe(source.snapshot(id), plan.branchesOf(id), settings.masking());
  }
}
