package dev.bergwatch.connectors.delta;

import static dev.bergwatch.connectors.testing.TestTable.paths;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.manifest.AvroRewrite;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.PartitionPublished;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotFilesTest {
  private Lake lake;
  private TestTable orders;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    lake = Lake.hadoop(folder);
    orders = lake.create("db.orders", Map.of("commit.manifest.min-count-to-merge", "3"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, LiveDifference.MAX_KEYS})
  void aRandomHistoryGivesTheDifferenceOfLiveFilesInAnyNumberOfRounds(int maxKeys) {
    Random random = new Random(maxKeys);
    List<DataFile> written = new ArrayList<>(orders.append(5));
    for (int commit = 0; commit < 20; commit++) {
      DataFile any = written.get(random.nextInt(written.size()));
      switch (random.nextInt(6)) {
        case 0 -> orders.delete(List.of(any));
        case 1 -> TestTable.commit(orders.table().newFastAppend(), List.of(any));
        case 2 -> orders.table().rewriteManifests().clusterBy(file -> random.nextInt(3)).commit();
        case 3 -> orders.addDeletes(List.of(TestFiles.equalityDeletes(orders.table(), any)));
        default -> written.addAll(orders.append("r" + random.nextInt(3), 1 + random.nextInt(4)));
      }
    }

    SnapshotFiles files = new SnapshotFiles(Derived.LOCAL, Masking.DEFAULT, maxKeys);
    TableMetadata version = orders.metadata();
    List<String> before = List.of();
    for (Snapshot snapshot : version.snapshots()) {
      List<String> after = paths(orders.liveFiles(snapshot.snapshotId()));
      Derived delta = Derived.of(files.delta(version, snapshot, Derived.parent(version, snapshot)));
      assertThat(delta.addedPaths()).containsExactlyInAnyOrderElementsOf(minus(after, before));
      assertThat(delta.removedPaths()).containsExactlyInAnyOrderElementsOf(minus(before, after));
      FileDelta afresh =
          new SnapshotFiles(Derived.LOCAL, Masking.DEFAULT)
              .delta(version, snapshot, Derived.parent(version, snapshot));
      assertThat(Derived.of(afresh).lines()).isEqualTo(delta.lines());
      before = after;
    }
  }

  @Test
  void aRewriteOfManifestsHasNoFileEvents() {
    orders.append(2);
    orders.append(2);
    orders.table().rewriteManifests().clusterBy(file -> 0).commit();

    assertThat(Derived.head(orders).events())
        .extracting(Event::type)
        .containsExactly(EventType.MANIFEST_ADDED);
  }

  @Test
  void aFileThatIsSimplyLeftOutIsRemovedWithItsStatistics() {
    List<DataFile> files = orders.append(3);
    orders.delete(files.subList(0, 1));
    new AvroRewrite(manifests().get(0).path())
        .records(entries -> entries.removeIf(entry -> entry.get("status").equals(2)))
        .write();
    new AvroRewrite(list()).each(entry -> entry.put("deleted_files_count", 0)).write();

    assertThat(Derived.head(orders).removed())
        .singleElement()
        .returns(files.get(0).location(), FileInfo::path)
        .satisfies(file -> assertThat(file.columns()).hasSize(3));
  }

  @Test
  void tombstonesThatAreCarriedForwardAreNotRemovedAgain() {
    orders.delete(orders.append(2));
    AvroRewrite tombstones = new AvroRewrite(list());
    List<DataFile> later = orders.append(1);
    new AvroRewrite(list()).records(entries -> tombstones.each(entries::add)).write();

    for (Base base : List.of(Derived.parent(orders.metadata(), head()), Base.unknown())) {
      Derived delta = against(base);
      assertThat(delta.addedPaths()).isEqualTo(paths(later));
      assertThat(delta.removed()).isEmpty();
    }
  }

  @Test
  void aManifestThatIsListedTwiceCountsTwiceUnderDistinctIds() {
    List<DataFile> files = orders.append(1);
    new AvroRewrite(list()).records(entries -> entries.add(entries.get(0))).write();

    assertThat(Derived.head(orders).addedPaths())
        .containsExactly(files.get(0).location(), files.get(0).location());
  }

  @Test
  void entriesWithoutIdAndSequenceColumnsInheritThem() {
    orders.append(1);
    orders.append(1);
    new AvroRewrite(manifests().get(0).path())
        .without("snapshot_id", "sequence_number", "file_sequence_number")
        .write();

    assertThat(against(Base.unknown()).added())
        .extracting(FileInfo::dataSequenceNumber, FileInfo::fileSequenceNumber)
        .containsExactly(tuple(2L, 2L));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void entryStatusDecidesOnceTheBasesListOrManifestIsGone(boolean listIsGone) throws IOException {
    List<DataFile> files = orders.append(3);
    Snapshot parent = head();
    String gone = listIsGone ? list() : manifests().get(0).path();
    DataFile merged = orders.compact("eu", files.subList(0, 2));
    // As PyIceberg did: a deleted entry keeps the id of the snapshot that added it.
    for (ManifestFile manifest : manifests()) {
      new AvroRewrite(manifest.path())
          .each(
              entry ->
                  entry.put(
                      "snapshot_id", entry.get("status").equals(1) ? null : parent.snapshotId()))
          .write();
    }
    Base base = Base.list(parent.snapshotId(), parent.manifestListLocation());
    assertThat(against(base).compared()).isTrue();

    Files.delete(TestTable.local(gone));

    Derived delta = against(base);
    assertThat(delta.compared()).isFalse();
    assertThat(delta.addedPaths()).containsExactly(merged.location());
    assertThat(delta.removedPaths()).isEqualTo(paths(files.subList(0, 2)));
  }

  @Test
  void aLostManifestOfItsOwnIsNotMistakenForALostBase() throws IOException {
    orders.delete(orders.append(2).subList(0, 1));
    Files.delete(TestTable.local(manifests().get(0).path()));

    assertThatThrownBy(() -> Derived.delta(orders, Masking.DEFAULT))
        .isInstanceOf(LostFileException.class);
  }

  @Test
  void aRemovalKeepsThePartitionValueOfAColumnThatWasDropped() {
    List<DataFile> files = orders.append(1);
    Snapshot appended = head();
    orders.delete(files);
    orders.table().updateSpec().removeField("region").commit();
    orders.table().updateSchema().deleteColumn("region").commit();

    FileInfo removed = against(Base.of(appended)).removed().get(0);

    assertThat(removed.partition()).isEqualTo(Map.of("region", "eu"));
    assertThat(removed.columns().get(1))
        .extracting("name", "lower")
        .containsExactly("region", "eu");
  }

  @Test
  void vectorsInOnePuffinFileAreToldApartByOffset() {
    orders = lake.create("db.vectors", Map.of("format-version", "3"));
    List<DataFile> files = orders.append(2);
    List<DeleteFile> vectors = TestFiles.deletionVectors(orders.table(), files);
    orders.addDeletes(vectors);
    assertThat(Derived.head(orders).added())
        .extracting(FileInfo::contentOffset)
        .containsExactlyInAnyOrder(4L, 44L);

    orders.table().newRowDelta().removeDeletes(vectors.get(1)).commit();

    assertThat(Derived.head(orders).removed())
        .extracting(FileInfo::contentOffset, FileInfo::referencedDataFile)
        .containsExactly(tuple(44L, files.get(1).location()));
  }

  @Test
  void manifestsNamedInTheMetadataItselfAreComparedLikeAnyOthers() {
    orders = lake.create("db.early", Map.of("format-version", "1"));
    orders.append(2);
    List<DataFile> later = orders.append(1);
    JsonNode json = EventJson.tree(TableMetadataParser.toJson(orders.metadata()));
    for (JsonNode each : json.get("snapshots")) {
      ArrayNode embedded = ((ObjectNode) each).without("manifest-list").withArray("manifests");
      Snapshot snapshot = orders.table().snapshot(each.get("snapshot-id").asLong());
      snapshot.allManifests(orders.table().io()).forEach(manifest -> embedded.add(manifest.path()));
    }
    TableMetadata version = TableMetadataParser.fromJson(json.toString());
    Snapshot head = version.currentSnapshot();

    for (Base base : List.of(Derived.parent(version, head), Base.unknown())) {
      FileDelta delta =
          new SnapshotFiles(Derived.LOCAL, Masking.DEFAULT).delta(version, head, base);
      assertThat(Derived.of(delta).addedPaths()).isEqualTo(paths(later));
    }
  }

  @Test
  void anInventoryListsExistingEntriesButNoDeletedOnes() {
    List<DataFile> files = orders.append(3);
    orders.delete(files.subList(0, 1));
    List<Event> events = new ArrayList<>();

    new SnapshotFiles(Derived.LOCAL, Masking.DEFAULT)
        .inventory(orders.metadata(), head(), Derived.SCOPE, events::add);

    assertThat(new Derived(true, events, List.of()).data(EventType.FILE_EXISTING, FileInfo.class))
        .extracting(FileInfo::path)
        .isEqualTo(paths(files.subList(1, 3)));
  }

  @Test
  void theConsumersExceptionPassesThroughAndSpoilsNoTotals() {
    orders.append(3);
    FileDelta delta = Derived.delta(orders, Masking.DEFAULT);
    RuntimeException stop = new IllegalArgumentException("stop");
    AtomicInteger sent = new AtomicInteger();
    Consumer<Event> out =
        event -> {
          if (sent.incrementAndGet() == 3) {
            throw stop;
          }
        };

    assertThatThrownBy(() -> delta.events(Derived.SCOPE, out)).isSameAs(stop);

    List<PartitionPublished> totals = new ArrayList<>();
    delta.totals(totals::add);
    assertThat(totals).extracting(PartitionPublished::dataFilesAdded).containsExactly(3L);
  }

  private Derived against(Base base) {
    return Derived.of(
        new SnapshotFiles(Derived.LOCAL, Masking.DEFAULT).delta(orders.metadata(), head(), base));
  }

  private Snapshot head() {
    return orders.table().currentSnapshot();
  }

  private String list() {
    return head().manifestListLocation();
  }

  private List<ManifestFile> manifests() {
    return head().allManifests(Derived.LOCAL.io());
  }

  private static List<String> minus(List<String> these, List<String> those) {
    List<String> rest = new ArrayList<>(these);
    those.forEach(rest::remove);
    return rest;
  }
}
