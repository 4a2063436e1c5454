package dev.bergwatch.analysis.readiness;

import dev.bergwatch.analysis.feed.Findings;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PartitionLate;
import dev.bergwatch.model.event.PartitionReady;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where one event's consequences for a table's partitions go, and under which settings. */
public record ReadinessOutput(
    Readiness settings,
    EventScope scope,
    boolean historical,
    Findings findings,
    Consumer<Event> out) {

  /** The id is the period's alone: after a restore, another poll may be the one to close it. */
  void ready(Period period, long rows, boolean complete, String snapshotId, @Nullable Long markMs) {
    PartitionReady ready =
        new PartitionReady(
            period.partition(settings.zone()),
            EventJson.time(period.startMs()),
            EventJson.time(period.endMs()),
            rows,
            complete,
            snapshotId,
            Values.name(settings.by()),
            markMs == null ? null : EventJson.time(markMs),
            historical);
    out.accept(
        scope
            .at(scope.timeMs(), "ready")
            .event(EventType.PARTITION_READY, ready, period.startMs(), period.endMs()));
  }

  void late(Period period, long rows, String snapshotId) {
    PartitionLate late =
        new PartitionLate(
            period.partition(settings.zone()),
            EventJson.time(period.startMs()),
            EventJson.time(period.endMs()),
            rows,
            snapshotId,
            historical);
    out.accept(scope.event(EventType.PARTITION_LATE, late, period.startMs(), period.endMs()));
  }
}
