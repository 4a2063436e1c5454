package dev.bergwatch.connectors.delta;

import dev.bergwatch.connectors.delta.FileWorker.Sums;
import dev.bergwatch.connectors.manifest.ColumnTotals;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PartitionPublished;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The files that one snapshot added and removed. Its output is the same, in the same order, every
 * time it is derived, so a restore can skip what was sent.
 *
 * <p>The outputs read manifests as they go, and throw {@link LostFileException} at the first that
 * is gone or corrupt. An exception from the consumer passes through.
 */
public final class FileDelta {
  private final Snapshot snapshot;
  private final FileEvents files;
  private final Plan plan;

  /** The totals that {@link #events} gathered, if it ran to its end and they all fitted. */
  private @Nullable PartitionTotals gathered;

  private boolean overflowed;

  /** Set once all added files have been read. */
  private @Nullable ColumnTotals summed;

  /** Which manifests are new, and which entries to report. */
  record Plan(
      boolean comparedWithBase,
      List<ManifestSelection> newManifests,
      List<ManifestSelection> added,
      List<ManifestSelection> removed) {}

  FileDelta(Snapshot snapshot, FileEvents files, Plan plan) {
    this.snapshot = snapshot;
    this.files = files;
    this.plan = plan;
  }

  /** False if there was no readable base, so that the status of entries was taken on trust. */
  public boolean comparedWithBase() {
    return plan.comparedWithBase();
  }

  /**
   * Sends each {@code manifest.added}, then each {@code file.added}, then each {@code
   * file.removed}.
   */
  public void events(EventScope scope, Consumer<Event> out) {
    PartitionTotals totals = new PartitionTotals(snapshot);
    overflowed = false;
    files.sendManifests(plan.newManifests(), scope, out);
    sumAdded(
        columns ->
            files.sendFiles(
                plan.added(),
                EventType.FILE_ADDED,
                scope,
                out,
                new Sums(gatherer(totals, false), columns)));
    files.sendFiles(
        plan.removed(), EventType.FILE_REMOVED, scope, out, new Sums(gatherer(totals, true), null));
    gathered = overflowed ? null : totals;
  }

  /** Sends the totals of each partition that the snapshot touched. */
  public void totals(Consumer<PartitionPublished> out) {
    PartitionTotals totals = gathered == null ? new PartitionTotals(snapshot) : gathered;
    if (gathered == null) {
      sumAdded(columns -> files.sum(plan.added(), new Sums(counter(totals, false, out), columns)));
      files.sum(plan.removed(), new Sums(counter(totals, true, out), null));
    }
    totals.send(out);
  }

  /** The statistics of the added files. It reads them only if no other output has summed them. */
  public ColumnTotals columns() {
    if (summed != null && summed.isExact()) {
      return summed;
    }
    return sumAdded(
        columns -> files.scan(plan.added(), (specId, json, file) -> columns.add(json, file)));
  }

  /** Keeps the sums only if the read gets to its end. */
  private ColumnTotals sumAdded(Consumer<ColumnTotals> read) {
    ColumnTotals columns = new ColumnTotals(files.masking());
    read.accept(columns);
    summed = columns;
    return columns;
  }

  private Consumer<PartitionTotals.File> gatherer(PartitionTotals totals, boolean removed) {
    return file -> overflowed = overflowed || !totals.add(file, removed);
  }

  private static Consumer<PartitionTotals.File> counter(
      PartitionTotals totals, boolean removed, Consumer<PartitionPublished> out) {
    return file -> {
      while (!totals.add(file, removed)) {
        totals.send(out);
        totals.clear();
      }
    };
  }
}
