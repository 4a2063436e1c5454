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

/** Notes in a table's ledger what each event makes worth a look. It judges nothing. */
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
          EventType.VERSION_COMPLETED);

  private static final List<String> FILE_PROPERTIES =
      List.of(
          Setting.PROPERTY_PREFIX,
          TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
          TableProperties.DELETE_TARGET_FILE_SIZE_BYTES,
          TableProperties.DELETE_GRANULARITY);
  private static final List<String> METADATA_PROPERTIES =
      List.of(
          "history.expire.",
          TableProperties.GC_ENABLED,
          TableProperties.MANIFEST_TARGET_SIZE_BYTES);

  void note(MaintenanceState ledger, ChangeEvent event, long nowMs) {
    Wait wait = Wait.of(event.time().toEpochMilli(), nowMs);
    switch (event.type()) {
      case TABLE_DISCOVERED, TABLE_CREATED -> {
        ledger.properties.clear();
        event
            .data(TableBaseline.class)
            .properties()
            .forEach((key, value) -> remember(ledger, key, value));
        ledger.waiting.addWhole(wait);
      }
      case GAP_DETECTED, TABLE_CHANGED -> ledger.waiting.addWhole(wait);
      case PARTITION_SPEC_CHANGED -> doubtEverything(ledger, wait);
      // The statements of open requests may name a table or a column that is no more.
      case TABLE_RENAMED, SCHEMA_CHANGED -> ledger.recheck(target -> true);
      case PROPERTY_CHANGED -> {
        ledger.versionMs = event.time().toEpochMilli();
        noteProperty(ledger, event.data(PropertyChange.class), wait);
      }
      case SNAPSHOT_ADDED -> ledger.waiting.addMetadata(wait);
      case PARTITION_PUBLISHED -> notePartition(ledger, event.data(PartitionPublished.class), wait);
      case SNAPSHOT_PUBLISHED -> notePublication(ledger, event.data(SnapshotInfo.class), wait);
      case REF_CHANGED -> noteRef(ledger, event.data(RefChange.class), wait);
      case SNAPSHOT_REMOVED -> ledger.recheck(Target.EXPIRY::equals);
      case VERSION_COMPLETED -> ledger.versionMs = event.time().toEpochMilli();
      default -> {}
    }
  }

  private void notePartition(MaintenanceState ledger, PartitionPublished published, Wait wait) {
    Partition partition = new Partition(published.specId(), published.partition());
    boolean legible =
        published.partition().values().stream()
            .noneMatch(
                value ->
                    value != null
                        && (value.equals(Masking.MASK)
                            || value.length() > PartitionFilters.LONGEST_VALUE));
    if (legible) {
      ledger.waiting.add(partition, wait, cap);
    } else {
      ledger.waiting.addWhole(wait);
    }
    if (DataOperations.REPLACE.equals(published.operation())) {
      ledger.recheck(target -> target.partition().includes(partition));
    }
  }

  private void notePublication(MaintenanceState ledger, SnapshotInfo snapshot, Wait wait) {
    boolean partitionsKnown =
        !Boolean.FALSE.equals(snapshot.complete())
            && watch.settingsOf(ledger.key()).files() != FileDetail.NONE;
    if (!partitionsKnown) {
      ledger.waiting.addWhole(wait);
    }
    if (DataOperations.REPLACE.equals(snapshot.operation())) {
      ledger.recheck(target -> !partitionsKnown || !target.action().byPartition());
    }
  }

  private void noteRef(MaintenanceState ledger, RefChange ref, Wait wait) {
    ledger.waiting.addMetadata(wait);
    if (!ref.name().equals(SnapshotRef.MAIN_BRANCH) || ref.change() == RefChange.Kind.UPDATED) {
      return;
    }
    if (ref.change() != RefChange.Kind.ADVANCED) {
      doubtEverything(ledger, wait);
    } else if (watch.settingsOf(ledger.key()).files() == FileDetail.NONE) {
      ledger.waiting.addWhole(wait);
    }
  }

  private static void noteProperty(MaintenanceState ledger, PropertyChange change, Wait wait) {
    remember(ledger, change.key(), change.after());
    if (FILE_PROPERTIES.stream().anyMatch(change.key()::startsWith)) {
      doubtEverything(ledger, wait);
    } else if (METADATA_PROPERTIES.stream().anyMatch(change.key()::startsWith)) {
      ledger.waiting.addMetadata(wait);
      ledger.recheck(target -> !target.action().byPartition());
    }
  }

  private static void doubtEverything(MaintenanceState ledger, Wait wait) {
    ledger.waiting.addWhole(wait);
    ledger.recheck(target -> true);
  }

  private static void remember(MaintenanceState ledger, String key, @Nullable String value) {
    if (Setting.TIMING.stream().noneMatch(setting -> setting.property().equals(key))) {
      return;
    }
    ledger.properties.remove(key);
    // A value that is masked or wrong leaves the default, until a check has read the real one.
    if (value != null) {
      ledger.properties.putAll(TableOptions.of(Map.of(key, value)).timing());
    }
  }
}
