package dev.bergwatch.connectors.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.PartitionPublished;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** What a delta sends, parsed and held to the schema. */
record Derived(boolean compared, List<Event> events, List<PartitionPublished> totals) {
  static final Storage LOCAL = Storage.over(() -> null);
  static final EventScope SCOPE = new EventScope("id", "lake", "db.t", null, "v1.json", 0, "step");

  static Derived of(FileDelta delta) {
    List<Event> events = new ArrayList<>();
    List<PartitionPublished> totals = new ArrayList<>();
    delta.events(SCOPE, events::add);
    delta.totals(totals::add);
    assertThat(events.stream().map(Event::id)).doesNotHaveDuplicates();
    events.stream().limit(50).forEach(EventSchemas::check);
    return new Derived(delta.comparedWithBase(), events, totals);
  }

  /** The head of main against its parent. */
  static Derived head(TestTable table, Masking masking) {
    return of(delta(table, masking));
  }

  static Derived head(TestTable table) {
    return head(table, Masking.DEFAULT);
  }

  static FileDelta delta(TestTable table, Masking masking) {
    TableMetadata version = table.metadata();
    Snapshot head = version.currentSnapshot();
    return new SnapshotFiles(LOCAL, masking).delta(version, head, parent(version, head));
  }

  static Base parent(TableMetadata version, Snapshot snapshot) {
    return snapshot.parentId() == null
        ? Base.none()
        : Base.of(version.snapshot(snapshot.parentId()));
  }

  <T extends EventData> List<T> data(EventType type, Class<T> data) {
    return events.stream()
        .filter(event -> event.type() == type)
        .map(event -> event.decode().data(data))
        .toList();
  }

  List<FileInfo> added() {
    return data(EventType.FILE_ADDED, FileInfo.class);
  }

  List<FileInfo> removed() {
    return data(EventType.FILE_REMOVED, FileInfo.class);
  }

  List<String> addedPaths() {
    return added().stream().map(FileInfo::path).toList();
  }

  List<String> removedPaths() {
    return removed().stream().map(FileInfo::path).toList();
  }

  List<String> lines() {
    return events.stream().map(Event::toString).toList();
  }
}
