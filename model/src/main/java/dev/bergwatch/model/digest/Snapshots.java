package dev.bergwatch.model.digest;

import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.Writer;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;

/** Describes Iceberg's snapshots as events do. */
public final class Snapshots {
  private Snapshots() {}

  /** The branches are those that reach it. */
  public static SnapshotInfo describe(Snapshot snapshot, List<String> branches, Masking masking) {
    Map<String, String> summary =
        masking.summary(Objects.requireNonNullElse(snapshot.summary(), Map.of()));
    long parent = Ancestry.parentOf(snapshot);
    return new SnapshotInfo(
        Long.toString(snapshot.snapshotId()),
        parent == Ancestry.NO_PARENT ? null : Long.toString(parent),
        snapshot.sequenceNumber(),
        EventJson.time(snapshot.timestampMillis()),
        snapshot.operation(),
        summary,
        branches,
        Writer.of(summary),
        null,
        null,
        null,
        null,
        null);
  }
}
