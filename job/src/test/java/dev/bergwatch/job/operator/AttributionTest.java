package dev.bergwatch.job.operator;

import static dev.bergwatch.model.event.VersionAttributed.Evidence.CLOUDTRAIL;
import static dev.bergwatch.model.event.VersionAttributed.Evidence.CONTENT;
import static dev.bergwatch.model.event.VersionAttributed.Evidence.HOOK;
import static dev.bergwatch.model.event.VersionAttributed.Evidence.SNAPSHOT;
import static dev.bergwatch.model.event.VersionAttributed.Evidence.STORAGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttributionTest extends AuthorsLake {
  private static final String NO_ALERTS =
      "built-in: {gap: false, main-rewritten: false, records-halved: false}";
  private static final Duration CONTEST = Duration.ofMillis(250);

  @Test
  void aClaimAfterItsVersionNamesThatVersionOnce() throws Exception {
    watch("");
    orders.set("owner", "a");
    String file = orders.metadataFile();
    long timeMs = orders.metadata().lastUpdatedMillis();
    orders.append(1);
    rig.poll();

    assertThat(rig.claim("loader", HOOK, AuthorsRig.nameOf(file))).containsExactly("loader HOOK");
    ChangeEvent event = rig.sent.get(0).decode();
    assertThat(event.metadataFile()).isEqualTo(file);
    assertThat(event.time().toEpochMilli()).isEqualTo(timeMs);
    assertThat(event.table()).isEqualTo("lake.sales.orders");
    assertThat(event.tableUuid()).isEqualTo(orders.uuid());
    rig.restore(AuthorsRig.WITH_AUTHORS);
    assertThat(rig.claim("loader", HOOK, AuthorsRig.nameOf(file))).isEmpty();
    assertThat(rig.claim("compactor", CLOUDTRAIL, AuthorsRig.nameOf(file))).isEmpty();
  }

  @Test
  void theIdDependsOnTheVersionAlone() throws Exception {
    watch("");
    AuthorsRig other = new AuthorsRig(lake, orders, Start.LATEST, "", AuthorsRig.WITH_AUTHORS);
    other.poll();
    orders.append(1);
    rig.poll();
    rig.claimHead("loader");
    other.pass(Duration.ofSeconds(7));
    other.claim("compactor", STORAGE, head());
    other.poll();
    other.operator.close();

    assertThat(other.sent).extracting(Event::id).containsExactly(rig.sent.get(0).id());
  }

  @Test
  void theFirstEarlyClaimStandsAndALoserGetsNothing() throws Exception {
    watch("");
    orders.append(1);
    assertThat(rig.claim("loser", STORAGE, "00001-lost.metadata.json")).isEmpty();
    assertThat(rig.claim("loader", STORAGE, head())).isEmpty();
    assertThat(rig.claim("compactor", STORAGE, head())).isEmpty();
    rig.pass(Duration.ofMinutes(4));
    rig.restore(AuthorsRig.WITH_AUTHORS);

    assertThat(rig.poll()).containsExactly("loader STORAGE");
    assertThat(rig.pass(Duration.ofMinutes(11))).isEmpty();
    assertThat(rig.operator.numKeyedStateEntries()).isZero();
    assertThat(rig.operator.numProcessingTimeTimers()).isZero();
  }

  @Test
  void aReusableNameCountsOnlyAfterItsVersion(@TempDir Path folder) throws Exception {
    lake.close();
    lake = Lake.hadoop(folder);
    orders = lake.create("sales.orders");
    watch("");
    rig.claim("of-an-earlier-table", HOOK, "v2.metadata.json");
    orders.append(1);

    assertThat(rig.poll()).isEmpty();
    assertThat(rig.claim("loader", HOOK, "v2.metadata.json")).containsExactly("loader HOOK");
  }

  @Test
  void whoeverMovesThePointerBackOrForthMadeNoVersion() throws Exception {
    watch(NO_ALERTS);
    orders.append(1);
    String first = orders.metadataFile();
    orders.append(1);
    String second = orders.metadataFile();
    rig.poll();
    rig.pass(Duration.ofHours(1));

    for (String file : List.of(first, second)) {
      lake.repoint("sales.orders", file);
      rig.claim("mover", CLOUDTRAIL, AuthorsRig.nameOf(file));
      assertThat(rig.poll()).isEmpty();
      assertThat(rig.claim("mover", CLOUDTRAIL, AuthorsRig.nameOf(file))).isEmpty();
    }
  }

  @Test
  void aDiscoveredBaselineIsKnownByItsFileAloneAndBriefly() throws Exception {
    orders.append(1);
    rig = new AuthorsRig(lake, orders, Start.LATEST, "", AuthorsRig.WITH_AUTHORS);
    rig.poll();
    assertThat(rig.claim("editor", CLOUDTRAIL, head())).isEmpty();
    assertThat(rig.claimHead("loader")).containsExactly("loader HOOK");

    rig.pass(Duration.ofMinutes(1));
    assertThat(rig.operator.numKeyedStateEntries()).isZero();
  }

  @Test
  void aSnapshotOfTheFirstVersionCountsOnlyIfTheTableWasCreated() throws Exception {
    Transaction create =
        lake.catalog()
            .newCreateTableTransaction(
                TableIdentifier.of("sales", "ctas"), TestTable.SCHEMA, TestTable.BY_REGION);
    TestTable.commit(create.newAppend(), orders.newFiles("eu", 1));
    create.commitTransaction();
    orders = lake.load("sales.ctas");
    String snapshot = Long.toString(orders.snapshotId());

    rig = new AuthorsRig(lake, orders, Start.EARLIEST, "", AuthorsRig.WITH_AUTHORS);
    rig.poll();
    assertThat(rig.claim("loader", SNAPSHOT, snapshot)).isEmpty();
    rig.operator.close();
    rig = new AuthorsRig(lake, orders, null, "", AuthorsRig.WITH_AUTHORS);
    rig.poll();
    assertThat(rig.claim("loader", SNAPSHOT, snapshot)).containsExactly("loader SNAPSHOT");
  }

  @Test
  void aSnapshotNamesTheVersionThatFirstHasIt() throws Exception {
    watch("");
    orders.append(1);
    String file = orders.metadataFile();
    orders.set("owner", "a");
    rig.poll();

    assertThat(rig.claim("loader", SNAPSHOT, "" + orders.snapshotId()))
        .containsExactly("loader SNAPSHOT");
    assertThat(rig.sent.get(0).decode().metadataFile()).isEqualTo(file);
  }

  @Test
  void afterAGapOnlyTheFileCounts() throws Exception {
    watch(NO_ALERTS);
    orders.append(1);
    String lost = orders.metadataFile();
    orders.set("owner", "a");
    MetadataEdits.delete(lost);
    rig.poll();

    assertThat(rig.claim("loader", SNAPSHOT, "" + orders.snapshotId())).isEmpty();
    assertThat(rig.claim("loader", HOOK, AuthorsRig.nameOf(lost))).isEmpty();
    assertThat(claimContent("compactor", "owner", "a")).isEmpty();
    assertThat(rig.claimHead("compactor")).containsExactly("compactor HOOK");
  }

  @Test
  void contentNamesTheOneVersionWithJustThoseChanges() throws Exception {
    watch("");
    orders.set("owner", "a");
    orders.set("owner", "b");
    orders.append(1);
    // A restore can land between any two events.
    for (Event event : rig.read()) {
      rig.send(List.of(event));
      rig.restore(AuthorsRig.WITH_AUTHORS);
    }

    assertThat(claimContent("loader", "owner", "a")).containsExactly("loader CONTENT");
    assertThat(claimContent("compactor", "owner", "b")).containsExactly("compactor CONTENT");
    assertThat(claimContent("compactor", "owner", "b")).isEmpty();
  }

  @Test
  void contentThatTwoActorsClaimNamesNeither() throws Exception {
    watch("");
    orders.set("owner", "a");
    rig.poll();
    rig.claim("loader", CONTENT, content("owner", "a"));

    assertThat(claimContent("compactor", "owner", "a")).isEmpty();
    assertThat(claimContent("loader", "owner", "a")).isEmpty();
  }

  @Test
  void contentThatTwoVersionsCouldHaveNamesNeither() throws Exception {
    watch("");
    List.of("a", "b", "a").forEach(owner -> orders.set("owner", owner));
    rig.poll();
    assertThat(claimContent("loader", "owner", "a")).isEmpty();

    // A version whose only change no event shows, as a request that changes nothing leaves.
    orders.set("owner", "c");
    orders.set("unseen", "x");
    MetadataEdits.edit(
        orders.metadataFile(), json -> json.withObject("/properties").remove("unseen"));
    List<Event> events = rig.read();
    assertThat(events)
        .extracting(Event::type)
        .endsWith(EventType.VERSION_COMPLETED, EventType.VERSION_COMPLETED);
    rig.send(events);
    assertThat(claimContent("loader", "owner", "c")).isEmpty();
  }

  @Test
  void contentFitsNeitherAWiderChangeNorALaterVersion() throws Exception {
    watch("");
    Transaction both = orders.table().newTransaction();
    both.updateProperties().set("owner", "a").commit();
    TestTable.commit(both.newAppend(), orders.newFiles("eu", 1));
    both.commitTransaction();
    rig.poll();
    assertThat(claimContent("loader", "owner", "a")).isEmpty();

    rig.claim("loader", CONTENT, content("owner", "b"));
    orders.set("owner", "b");
    rig.poll();
    assertThat(rig.pass(CONTEST)).isEmpty();
  }

  @Test
  void anActorThatCannotBeShownSafelyIsNobody() throws Exception {
    watch("");
    for (String actor : List.of("", "a\nb", "a\u202eb", "a".repeat(257))) {
      assertThat(rig.claimHead(actor)).isEmpty();
    }
  }

  @Test
  void versionsClaimsAndTimersAreBounded() throws Exception {
    watch("");
    List<String> files = new ArrayList<>();
    for (int i = 0; i < 65; i++) {
      orders.set("n", "" + i);
      files.add(head());
    }
    rig.poll();
    assertThat(rig.claim("loader", HOOK, files.get(0))).isEmpty();
    assertThat(rig.claim("loader", HOOK, files.get(1))).hasSize(1);

    orders.append(1);
    rig.claimHead("loader");
    for (int i = 0; i < 64; i++) {
      rig.pass(Duration.ofSeconds(1));
      rig.claim("loser", STORAGE, i + "-lost.metadata.json");
    }
    assertThat(rig.poll()).isEmpty();
    assertThat(rig.operator.numProcessingTimeTimers()).isLessThan(5);
  }

  @Test
  void aCatalogWithoutAuthorsKeepsNothing() throws Exception {
    watch("", Set.of("other"));
    orders.set("gc.enabled", "false");

    assertThat(rig.poll()).containsExactly("sensitive-property");
    assertThat(rig.claimHead("loader")).isEmpty();
    assertThat(rig.operator.numKeyedStateEntries()).isZero();
    assertThat(rig.operator.numProcessingTimeTimers()).isZero();
  }

  private List<String> claimContent(String actor, String key, String value) throws Exception {
    assertThat(rig.claim(actor, CONTENT, content(key, value))).isEmpty();
    return rig.pass(CONTEST);
  }

  private static String content(String key, String value) {
    return AuthorClaim.contentOf(new TreeMap<>(Map.of(key, value)));
  }
}
