package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.connectors.scan.PartitionFilters;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PartitionPublished;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** Notes in a table's state what each event makes worth a look. It judges nothing. */
public record CandidateTracker(int cap, WatchSettings watch) {
  public static final Set<EventType> INPUTS =
      Set.of(
          EventType.TABLE_DISCOVERED,
          EventType.TABLE_CREATED,
          EventType.TABLE_RENAMED,
          EventType.TABLE_DROPPED,
          EventType.TABLE_RELEASED,
          EventType.GAP_DETECTED,
          EventType.TABLE_CHANGED,
          EventType.PROPERTY_CHANGED,
          EventType.SCHEMA_CHANGED,
          EventType.PARTITION_SPEC_CHANGED,
          EventType.SNAPSHOT_ADDED,
          EventType.PARTITION_PUBLISHED,
          EventType.SNAPSHOT_PUBLISHED,
          EventType.REF_CHANGED,
          EventType.SNAPSHOT_REMOVED,
          EventType.VERSION_COMPLETED,
          EventType.TABLE_DESCRIBED);

  private static final List<String> FILE_PROPERTIES =
      List.of(
          Setting.PROPERTY_PREFIX,
          TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
          TableProperties.DELETE_TARGET_FILE_SIZE_BYTES,
          TableProperties.DELETE_GRANULARITY);
  private static final List<String> METADATA_PROPERTIES =
      List.of(
          "history.expire.",
          "vacuum_", // Athena's retention decides whether it has a statement.
          TableProperties.GC_ENABLED,
          TableProperties.MANIFEST_TARGET_SIZE_BYTES);

  void note(MaintenanceState state, ChangeEvent event, long nowMs) {
    Wait wait = Wait.of(event.time().toEpochMilli(), nowMs);
    switch (event.type()) {
      case TABLE_DISCOVERED, TABLE_CREATED -> {
        state.properties = TableOptions.of(event.data(TableBaseline.class).properties()).timing();
        state.waiting.addWhole(wait);
      }
      case GAP_DETECTED, TABLE_CHANGED -> state.waiting.addWhole(wait);
      case PARTITION_SPEC_CHANGED -> state.recheckWholeTable(wait);
      // The statements of open requests may name a table or a column that is no more.
      case TABLE_RENAMED, SCHEMA_CHANGED -> state.recheck(target -> true);
      case PROPERTY_CHANGED -> {
        state.versionMs = event.time().toEpochMilli();
        noteProperty(state, event.data(PropertyChange.class), wait);
      }
      case SNAPSHOT_ADDED -> state.waiting.addMetadata(wait);
      case PARTITION_PUBLISHED -> notePartition(state, event.data(PartitionPublished.class), wait);
      case SNAPSHOT_PUBLISHED -> notePublication(state, event.data(SnapshotInfo.class), wait);
      case REF_CHANGED -> noteRef(state, event.data(RefChange.class), wait);
      case SNAPSHOT_REMOVED -> state.recheck(Target.EXPIRY::equals);
      case VERSION_COMPLETED -> state.versionMs = event.time().toEpochMilli();
      default -> {}
    }
  }

  private void notePartition(MaintenanceState state, PartitionPublished published, Wait wait) {
    Partition partition = new Partition(published.specId(), published.partition());
    if (published.partition().values().stream().allMatch(CandidateTracker::fitsInFilter)) {
      state.waiting.add(partition, wait, cap);
    } else {
      state.waiting.addWhole(wait);
    }
    if (DataOperations.REPLACE.equals(published.operation())) {
      state.recheck(target -> target.partition().includes(partition));
    }
  }

  private static boolean fitsInFilter(@Nullable String value) {
    return value == null
        || (!value.equals(Masking.MASK) && value.length() <= PartitionFilters.LONGEST_VALUE);
  }

  private void notePublication(MaintenanceState state, SnapshotInfo snapshot, Wait wait) {
    boolean partitionsKnown =
        !Boolean.FALSE.equals(snapshot.complete())
            && watch.settingsOf(state.key()).files() != FileDetail.NONE;
    if (!partitionsKnown) {
      state.waiting.addWhole(wait);
    }
    if (DataOperations.REPLACE.equals(snapshot.operation())) {
      state.recheck(target -> !partitionsKnown || !target.action().byPartition());
    }
  }

  private void noteRef(MaintenanceState state, RefChange ref, Wait wait) {
    state.waiting.addMetadata(wait);
    if (!ref.name().equals(SnapshotRef.MAIN_BRANCH) || ref.change() == RefChange.Kind.UPDATED) {
      return;
    }
    if (ref.change() != RefChange.Kind.ADVANCED) {
      state.recheckWholeTable(wait);
    } else if (watch.settingsOf(state.key()).files() == FileDetail.NONE) {
      state.waiting.addWhole(wait);
    }
  }

  private static void noteProperty(MaintenanceState state, PropertyChange change, Wait wait) {
    remember(state, change.key(), change.after());
    if (FILE_PROPERTIES.stream().anyMatch(change.key()::startsWith)) {
      state.recheckWholeTable(wait);
    } else if (METADATA_PROPERTIES.stream().anyMatch(change.key()::startsWith)) {
      state.waiting.addMetadata(wait);
      state.recheck(target -> !target.action().byPartition());
    }
  }

  private static void remember(MaintenanceState state, String key, @Nullable String value) {
    if (Setting.TIMING.stream().noneMatch(setting -> setting.property().equals(key))) {
      return;
    }
    state.properties.remove(key);
    // A value that is masked or wrong leaves the default, until a check has read the real one.
    if (value != null) {
      state.properties.putAll(TableOptions.of(Map.of(key, value)).timing());
    }
  }
}
