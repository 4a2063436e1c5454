package dev.bergwatch.connectors.tail;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.PartitionPublished;
import dev.bergwatch.model.event.PartitionSpecChange;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SchemaChange;
import dev.bergwatch.model.event.SnapshotCompleted;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.SnapshotsRemoved;
import dev.bergwatch.model.event.SortOrderChange;
import dev.bergwatch.model.event.StatisticsChange;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.TableChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds a table from its events alone, and holds each event and each version to the ledger of
 * the history that was played.
 */
final class Fold implements Consumer<ChangeEvent> {
  private final RandomHistory truth;
  private final List<String> versions = new ArrayList<>();
  private final Map<String, String> properties = new HashMap<>();
  private final Map<String, String> refs = new HashMap<>();
  private final Map<String, JsonNode> definition = new HashMap<>();
  private final Set<String> statistics = new HashSet<>();
  private final Set<String> retained = new HashSet<>();
  private final Set<String> published = new HashSet<>();
  private final Map<String, List<String>> liveFiles = new HashMap<>();
  private final List<String> added = new ArrayList<>();
  private final List<String> removed = new ArrayList<>();
  private final Map<String, Long> netFiles = new HashMap<>();
  private final Map<String, Long> netFilesPublished = new HashMap<>();
  private int formatVersion;

  Fold(RandomHistory truth) {
    this.truth = truth;
  }

  /** The metadata files that were completed, in order. */
  List<String> versions() {
    return versions;
  }

  @Override
  public void accept(ChangeEvent event) {
    assertThat(event.time().toEpochMilli())
        .isEqualTo(truth.version(event.metadataFile()).lastUpdatedMillis());
    switch (event.type()) {
      case TABLE_DISCOVERED -> begin(event.data(TableBaseline.class));
      case TABLE_CHANGED -> formatVersion = event.data(TableChange.class).after().asInt();
      case PROPERTY_CHANGED -> {
        PropertyChange change = event.data(PropertyChange.class);
        update(properties, change.key(), change.before(), change.after());
      }
      case SCHEMA_CHANGED -> definition.put("schema", event.data(SchemaChange.class).schema());
      case PARTITION_SPEC_CHANGED ->
          definition.put("spec", event.data(PartitionSpecChange.class).after());
      case SORT_ORDER_CHANGED -> definition.put("order", event.data(SortOrderChange.class).after());
      case SNAPSHOT_ADDED ->
          assertThat(retained.add(event.data(SnapshotInfo.class).snapshotId())).isTrue();
      case MANIFEST_ADDED -> {}
      case FILE_ADDED -> added.add(FileMirror.key(event));
      case FILE_REMOVED -> removed.add(FileMirror.key(event));
      case SNAPSHOT_COMPLETED -> complete(event.data(SnapshotCompleted.class));
      case PARTITION_PUBLISHED -> {
        PartitionPublished totals = event.data(PartitionPublished.class);
        long net =
            totals.dataFilesAdded()
                + totals.deleteFilesAdded()
                - totals.dataFilesRemoved()
                - totals.deleteFilesRemoved();
        netFilesPublished.merge(totals.snapshotId(), net, Long::sum);
      }
      case SNAPSHOT_PUBLISHED -> publish(event.data(SnapshotInfo.class));
      case REF_CHANGED -> {
        RefChange change = event.data(RefChange.class);
        update(refs, change.name(), change.oldSnapshotId(), change.newSnapshotId());
      }
      case SNAPSHOT_REMOVED ->
          event
              .data(SnapshotsRemoved.class)
              .snapshotIds()
              .forEach(id -> assertThat(retained.remove(id)).isTrue());
      case STATISTICS_CHANGED -> {
        event
            .data(StatisticsChange.class)
            .removed()
            .forEach(file -> statistics.remove(file.path()));
        event.data(StatisticsChange.class).added().forEach(file -> statistics.add(file.path()));
      }
      case VERSION_COMPLETED -> compareWith(truth.version(event.metadataFile()));
      default -> throw new AssertionError("Nothing was lost, yet: " + event);
    }
  }

  private void begin(TableBaseline baseline) {
    formatVersion = baseline.formatVersion();
    properties.putAll(baseline.properties());
    definition.putAll(
        Map.of(
            "schema",
            baseline.schema(),
            "spec",
            baseline.partitionSpec(),
            "order",
            baseline.sortOrder()));
  }

  private void complete(SnapshotCompleted snapshot) {
    assertThat(List.of(snapshot.filesAdded(), snapshot.filesRemoved()))
        .containsExactly((long) added.size(), (long) removed.size());
    List<String> files =
        new ArrayList<>(
            snapshot.baseSnapshotId() == null
                ? List.of()
                : liveFiles.get(snapshot.baseSnapshotId()));
    removed.forEach(file -> assertThat(files.remove(file)).as("%s was live", file).isTrue());
    files.addAll(added);
    assertThat(files).containsExactlyInAnyOrderElementsOf(truth.liveFiles(snapshot.snapshotId()));
    liveFiles.put(snapshot.snapshotId(), files);
    netFiles.put(snapshot.snapshotId(), snapshot.filesAdded() - snapshot.filesRemoved());
    added.clear();
    removed.clear();
  }

  private void publish(SnapshotInfo snapshot) {
    String id = snapshot.snapshotId();
    // Without a parent to compare with, the totals are all that changes on main.
    boolean orphan =
        snapshot.parentSnapshotId() != null && !retained.contains(snapshot.parentSnapshotId());
    long net =
        orphan
            ? truth.liveFiles(id).size() - truth.liveFiles(refs.get("main")).size()
            : netFiles.get(id);
    assertThat(published.add(id)).as("first publication of %s", id).isTrue();
    assertThat(netFilesPublished.getOrDefault(id, 0L))
        .as("files in the partition totals of %s", id)
        .isEqualTo(net);
  }

  private void compareWith(TableMetadata version) {
    versions.add(version.metadataFileLocation());
    assertThat(formatVersion).isEqualTo(version.formatVersion());
    Map<String, String> shown = new HashMap<>(version.properties());
    shown.replace("db.password", "***");
    assertThat(properties).isEqualTo(shown);
    Map.of(
            "schema", SchemaParser.toJson(version.schema()),
            "spec", PartitionSpecParser.toJson(version.spec()),
            "order", SortOrderParser.toJson(version.sortOrder()))
        .forEach(
            (part, json) ->
                assertThat(definition.get(part).get("fields"))
                    .isEqualTo(EventJson.tree(json).get("fields")));
    Map<String, String> heads = new HashMap<>();
    version.refs().forEach((name, ref) -> heads.put(name, "" + ref.snapshotId()));
    assertThat(refs).isEqualTo(heads);
    assertThat(retained)
        .containsExactlyInAnyOrderElementsOf(
            version.snapshots().stream().map(each -> "" + each.snapshotId()).toList());
    assertThat(statistics)
        .containsExactlyInAnyOrderElementsOf(
            version.statisticsFiles().stream().map(file -> file.path()).toList());
    for (Snapshot onMain = version.currentSnapshot();
        onMain != null;
        onMain = onMain.parentId() == null ? null : version.snapshot(onMain.parentId())) {
      assertThat(published).contains("" + onMain.snapshotId());
    }
  }

  private static void update(
      Map<String, String> map, String key, @Nullable String old, @Nullable String now) {
    assertThat(now == null ? map.remove(key) : map.put(key, now))
        .as("old value of %s", key)
        .isEqualTo(old);
  }
}
