package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.tail.Cursor.InventoryDue;
import dev.bergwatch.connectors.tail.Position.Stage;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Change;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.SnapshotDiff;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.InventoryCompleted;
import dev.bergwatch.model.event.InventoryStarted;
import dev.bergwatch.model.event.VersionCompleted;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Reports the cursor's transition from wherever it stands to its end, in the order that events
 * promise.
 */
final class VersionReporter {
  /** Snapshots of one version whose manifests are fetched before their turn. */
  private static final int SNAPSHOTS_AHEAD = 8;

  private final Progress progress;
  private final TailSettings settings;
  private final @Nullable VersionFiles version;
  private final @Nullable Digest before;
  private final Digest after;
  private final SnapshotPlan plan;
  private final EventScope scope;

  /** The version is null when its metadata can no longer be read; what is open is then closed. */
  VersionReporter(
      Cursor cursor,
      TailSettings settings,
      @Nullable VersionFiles version,
      Repeats repeats,
      EventSink sink) {
    this.progress = new Progress(cursor, sink, settings.keepsMirrors() && repeats.possible());
    this.settings = settings;
    this.version = version;
    this.before = cursor.digest();
    this.after = progress.transition().target();
    this.plan = new SnapshotPlan(before, progress.transition());
    this.scope =
        new EventScope(
            cursor.tableId(),
            cursor.name().catalog(),
            cursor.name().subject(),
            after.uuid(),
            after.version().location(),
            after.version().lastUpdatedMs(),
            cursor.epoch()
                + "/"
                + (before == null ? "" : before.version().identity())
                + "/"
                + after.version().identity());
  }

  Cursor run() {
    if (progress.transition().kind() == VersionTransition.Kind.RESYNC) {
      inventory(1);
      return arrive(null, after);
    }
    if (progress.transition().kind() == VersionTransition.Kind.CUT_SHORT) {
      return complete(after);
    }
    if (progress.enter(0, Stage.DEFINITION)) {
      TableMetadata metadata = version == null ? null : version.metadata();
      emit(
          VersionStartEvents.of(
              progress.cursor(), progress.transition(), plan, metadata, settings.masking()));
    }
    List<Long> items = plan.items();
    for (int i = 0; i < items.size(); i++) {
      prefetch(items, i);
      SnapshotReporter snapshot =
          new SnapshotReporter(progress, scope, plan, settings, version, i + 1, items.get(i));
      boolean announced = snapshot.announce();
      if (!announced || !snapshot.publish()) {
        return cutShort(items.subList(0, announced ? i + 1 : i), items.subList(0, i));
      }
    }
    int end = items.size() + 1;
    if (before != null && progress.enter(end, Stage.REFS)) {
      emit(SnapshotDiff.refs(before, after));
    }
    inventory(end);
    if (before != null && progress.enter(end, Stage.REMOVALS)) {
      emit(
          Stream.concat(
                  SnapshotDiff.removals(before, after).stream(),
                  SnapshotDiff.statistics(before, after).stream())
              .toList());
    }
    return complete(after.withSnapshots(plan.marked(this::reportedInFull)));
  }

  private Cursor complete(Digest reached) {
    VersionCompleted completed =
        new VersionCompleted(
            before == null ? null : before.version().location(),
            EventJson.snapshotId(reached.mainSnapshotId()),
            progress.transition().coalesced(),
            records(reached.mainSnapshotId()));
    return arrive(scope.event(EventType.VERSION_COMPLETED, completed), reached);
  }

  private VersionCompleted.@Nullable Records records(@Nullable Long main) {
    return before == null || version == null || Objects.equals(before.mainSnapshotId(), main)
        ? null
        : new MainTotals(before, version, settings.files() != FileDetail.NONE).records(main);
  }

  private Cursor arrive(@Nullable Event last, Digest reached) {
    if (version == null || progress.transition().lostAny()) {
      progress.mayDifferFromFirstTime();
    }
    progress.arrive(last, reached);
    return progress.cursor();
  }

  private void inventory(int item) {
    Long main = after.mainSnapshotId();
    String snapshotId = EventJson.snapshotId(main);
    if (progress.enter(item, Stage.INVENTORY_STARTED)) {
      boolean due = inventoryDue();
      boolean now = due && version != null;
      setDue(now ? InventoryDue.NOW : due ? InventoryDue.WITH_NEXT_VERSION : InventoryDue.NO);
      if (!now) {
        return;
      }
      progress.finish(scope.event(EventType.INVENTORY_STARTED, new InventoryStarted(snapshotId)));
    }
    if (main != null && progress.enter(item, Stage.INVENTORY)) {
      try {
        VersionFiles source = VersionFiles.required(version, progress.transition());
        progress.stream(
            out -> source.files().inventory(source.metadata(), source.snapshot(main), scope, out));
      } catch (LostFileException | Progress.Diverged e) {
        progress.update(progress.cursor().with(progress.transition().spoilingInventory()));
        setDue(e instanceof LostFileException ? InventoryDue.WITH_NEXT_VERSION : InventoryDue.NOW);
        String detail =
            "The inventory of snapshot " + main + " is not whole: " + Failures.describe(e);
        progress.finish(
            scope.event(EventType.GAP_DETECTED, Gap.inFilesOf(main, detail), "inventory"));
      }
    }
    if (progress.enter(item, Stage.INVENTORY_COMPLETED)) {
      boolean complete = !progress.transition().inventorySpoiled();
      if (complete) {
        setDue(InventoryDue.NO);
      }
      long files = progress.transition().position().filesAdded();
      progress.finish(
          scope.event(
              EventType.INVENTORY_COMPLETED, new InventoryCompleted(snapshotId, files, complete)));
    }
  }

  private boolean inventoryDue() {
    if (settings.files() != FileDetail.EVENTS) {
      return false;
    }
    VersionTransition transition = progress.transition();
    boolean broken =
        !transition.incomplete().isEmpty()
            || (transition.kind() != VersionTransition.Kind.BASELINE && !plan.carriesMirrors());
    InventoryDue due = progress.cursor().inventory();
    return due == InventoryDue.NOW
        || due == InventoryDue.WITH_NEXT_VERSION
        || (settings.resync() && broken);
  }

  /**
   * Ends a transition whose metadata is gone. The digest keeps the old refs and lacks the snapshots
   * that were not announced, so the next version reports them if it still has them.
   */
  private Cursor cutShort(List<Long> announced, List<Long> finished) {
    Ancestry told =
        plan.markedUpTo(
            announced, finished.stream().filter(plan::reachesMain).toList(), this::reportedInFull);
    Digest reached =
        new Digest(
            after.version(),
            after.uuid(),
            after.definition(),
            before == null ? after.refs() : before.refs(),
            told,
            before == null ? after.statistics() : before.statistics());
    if (settings.resync() || progress.cursor().inventory() != InventoryDue.NO) {
      setDue(InventoryDue.WITH_NEXT_VERSION);
    }
    Gap gap =
        Gap.of(
            Gap.Reason.METADATA_MISSING,
            "This version became unreadable before all of it was reported. What the next version still has of it is reported there.");
    progress.update(progress.cursor().with(progress.transition().cutShortAt(reached)));
    progress.finish(scope.event(EventType.GAP_DETECTED, gap, "cut short"));
    return complete(reached);
  }

  private void prefetch(List<Long> items, int current) {
    if (version == null
        || settings.files() == FileDetail.NONE
        || progress.transition().position().item() > current + 1) {
      return;
    }
    int from = current == 0 ? 1 : current + SNAPSHOTS_AHEAD;
    for (int i = from; i <= current + SNAPSHOTS_AHEAD && i < items.size(); i++) {
      Optional.ofNullable(version.metadata().snapshot(items.get(i)))
          .ifPresent(version.files()::prefetch);
    }
  }

  private boolean reportedInFull(long snapshotId) {
    return settings.files() == FileDetail.EVENTS
        && !progress.transition().incomplete().contains(snapshotId);
  }

  private void setDue(InventoryDue due) {
    progress.update(progress.cursor().with(due));
  }

  private void emit(List<Change> changes) {
    progress.emitAll(changes.stream().map(change -> change.in(scope)).toList());
  }
}
