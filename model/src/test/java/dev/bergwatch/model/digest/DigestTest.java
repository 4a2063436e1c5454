package dev.bergwatch.model.digest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SnapshotsRemoved;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DigestTest {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "a", Types.LongType.get()));
  private static final Masking OFF = new Masking(false, List.of(), null, List.of(), false, false);
  private static final VersionRef VERSION = new VersionRef("v1.metadata.json", 1);

  @Test
  void aSecretsChangeIsSeenThoughItsValueIsNotKept() {
    Digest before = digest(Map.of("token", "canary-1"), Masking.DEFAULT);
    assertThat(before.toString()).doesNotContain("canary");
    assertThat(changes(before, digest(Map.of("token", "canary-1"), Masking.DEFAULT))).isEmpty();
    assertThat(changes(before, digest(Map.of("token", "canary-2"), Masking.DEFAULT)))
        .containsExactly(
            new PropertyChange("token", PropertyChange.Kind.UPDATED, "***", "***", true));
  }

  @Test
  void newMaskingSettingsAreNoChangeAndRevealNoOldValue() {
    Digest shown = digest(Map.of("token", "canary"), OFF);
    assertThat(changes(shown, digest(Map.of("token", "canary"), Masking.DEFAULT))).isEmpty();
    assertThat(changes(shown, digest(Map.of("token", "other"), Masking.DEFAULT)).toString())
        .contains("UPDATED")
        .doesNotContain("canary");
  }

  @Test
  void anEmptyValueIsNotAnAbsentOne() {
    assertThat(changes(digest(Map.of("a", ""), OFF), digest(Map.of("b", ""), OFF)))
        .containsExactly(
            new PropertyChange("a", PropertyChange.Kind.REMOVED, "", null, false),
            new PropertyChange("b", PropertyChange.Kind.ADDED, null, "", false));
  }

  @Test
  void nessiesCommitIdIsNotATableProperty() {
    assertThat(
            changes(
                digest(Map.of("nessie.commit.id", "1"), OFF),
                digest(Map.of("nessie.commit.id", "2"), OFF)))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1, 3, ADVANCED", "3, 1, ROLLED_BACK", "3, 4, MOVED", "3, 99, MOVED", "7, 1, MOVED"})
  void classifiesRefMovesByAncestry(long from, long to, RefChange.Kind kind) {
    // 1 <- 2 <- 3 and 2 <- 4; 7 and 8 are each other's parent, as only a broken writer makes them.
    Ancestry snapshots =
        Ancestry.ofNodes(
            Map.of(1L, Ancestry.NO_PARENT, 2L, 1L, 3L, 2L, 4L, 2L, 7L, 8L, 8L, 7L)
                .entrySet()
                .stream()
                .map(link -> new Ancestry.Node(link.getKey(), link.getValue(), (byte) 0)));
    Digest table = digest(Map.of(), OFF).withSnapshots(snapshots);
    assertThat(SnapshotDiff.refs(mainAt(table, from), mainAt(table, to)))
        .extracting(Change::data)
        .containsExactly(new RefChange("main", "branch", "" + from, "" + to, kind, null, null));
  }

  @Test
  void aLargeExpiryComesInChunksWithIdsOfTheirOwn() {
    Digest empty = digest(Map.of(), OFF);
    Ancestry many =
        Ancestry.ofNodes(
            LongStream.range(0, 2500).mapToObj(id -> new Ancestry.Node(id, id - 1, (byte) 0)));
    List<Change> removals = SnapshotDiff.removals(empty.withSnapshots(many), empty);
    assertThat(removals)
        .extracting(change -> ((SnapshotsRemoved) change.data()).snapshotIds().size())
        .containsExactly(1000, 1000, 500);
    assertThat(removals).extracting(Change::discriminator).doesNotHaveDuplicates();
  }

  @Test
  void aVersionIsKnownHoweverItsFolderIsSpelledUnlessItsNameWasReused() {
    assertThat(new VersionRef("s3://b/m/00001-ab.metadata.json", 1).identity())
        .isEqualTo(new VersionRef("s3a://b/m/00001-ab.metadata.json", 2).identity());
    assertThat(new VersionRef("file:/m/v2.metadata.json", 1).identity())
        .isEqualTo(new VersionRef("/m/v2.metadata.json", 1).identity())
        .isNotEqualTo(new VersionRef("/m/v2.metadata.json", 2).identity());
  }

  private static Digest mainAt(Digest table, long snapshotId) {
    Map<String, RefState> refs =
        Map.of("main", new RefState(snapshotId, true, null, "null/null/null"));
    return new Digest(VERSION, null, table.definition(), refs, table.snapshots(), List.of());
  }

  private static Digest digest(Map<String, String> properties, Masking masking) {
    TableMetadata metadata =
        TableMetadata.newTableMetadata(SCHEMA, PartitionSpec.unpartitioned(), "/t", properties);
    return Digest.of(VERSION, metadata, masking, "salt");
  }

  private static List<EventData> changes(Digest before, Digest after) {
    return DefinitionDiff.between(before.definition(), after.definition(), "salt").stream()
        .map(Change::data)
        .toList();
  }
}
