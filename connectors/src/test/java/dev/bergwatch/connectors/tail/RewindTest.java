package dev.bergwatch.connectors.tail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.SchemaChange;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** Heads that do not descend from the cursor: stale reads, pointers moved back, and forks. */
class RewindTest extends TailFixture {
  @Test
  void aStaleReadIsIgnoredAndItsDoubtDoesNotAddUp() {
    TableHead stale = head();
    orders.set("a", "1");
    AtomicBoolean lagging = new AtomicBoolean();
    Follower follower = new Follower(() -> lagging.get() ? stale : head(), LATEST, false);
    follower.poll();

    for (int flap = 0; flap < 3; flap++) {
      for (boolean lags : List.of(true, true, false)) {
        lagging.set(lags);
        assertThat(follower.poll()).isEmpty();
        follower.pass(Duration.ofSeconds(20));
      }
    }
    orders.set("a", "2");
    assertThat(story(follower.poll()))
        .containsExactly("property.changed a 1>2", "version.completed");
  }

  @Test
  void aPointerThatMovesBackAndForthNeverRepeatsAnId() {
    orders.append(1);
    String a = orders.metadataFile();
    Follower follower = caughtUp(MIRROR);
    orders.append(1);
    String b = orders.metadataFile();
    List<String> forward = story(follower.poll());

    for (int round = 0; round < 2; round++) {
      orders = lake.repoint("sales.orders", a);
      assertThat(story(follower.pollPastDoubt()))
          .containsExactly(
              "gap.detected history_rewritten",
              "ref.changed main rolled_back",
              "inventory.started",
              "file.existing",
              "inventory.completed",
              "snapshot.removed",
              "version.completed coalesced");
      assertMirrorIsWhole(follower);

      orders = lake.repoint("sales.orders", b);
      assertThat(story(follower.poll())).isEqualTo(forward);
      assertMirrorIsWhole(follower);
    }
  }

  @Test
  void aRacingReplaceIsRewrittenHistoryAndNotExpiry() {
    orders.append(1);
    Follower before = caughtUp(MIRROR);
    Transaction replace = orders.beginReplace();
    TestTable.commit(replace.newAppend(), orders.newFiles("us", 1));
    orders.append(1);
    orders.append(1);
    before.poll();
    Follower joinedDuring = caughtUp(MIRROR);
    replace.commitTransaction();
    orders.table().refresh();

    for (Follower follower : List.of(before, joinedDuring)) {
      assertThat(story(follower.pollPastDoubt()))
          .startsWith("gap.detected history_rewritten")
          .contains("ref.changed main moved")
          .endsWith("version.completed coalesced");
      assertMirrorIsWhole(follower);
    }
  }

  @Test
  void aForkThatReusesASchemaIdIsComparedByContent() {
    String base = orders.metadataFile();
    orders.table().updateSchema().addColumn("abandoned", Types.LongType.get()).commit();
    Follower follower = caughtUp(LATEST);
    orders = lake.repoint("sales.orders", base);
    orders.table().updateSchema().addColumn("kept", Types.StringType.get()).commit();

    SchemaChange change =
        dataOf(follower.pollPastDoubt(), EventType.SCHEMA_CHANGED, SchemaChange.class).get(0);

    assertThat(change.newSchemaId()).isEqualTo(change.oldSchemaId());
    assertThat(change.changes()).extracting(FieldChange::after).containsExactly("kept", "string");
  }

  @Test
  void aRewindDoesNotPublishAgainWhatHadOnlyExpired() {
    orders.append(1);
    orders.append(1);
    String beforeExpiry = orders.metadataFile();
    orders
        .table()
        .expireSnapshots()
        .expireOlderThan(Long.MAX_VALUE)
        .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
        .commit();
    Follower follower = caughtUp(MIRROR);
    orders = lake.repoint("sales.orders", beforeExpiry);

    assertThat(story(follower.pollPastDoubt()))
        .contains("snapshot.added")
        .noneMatch(line -> line.contains("published"));
    assertMirrorIsWhole(follower);
  }
}
