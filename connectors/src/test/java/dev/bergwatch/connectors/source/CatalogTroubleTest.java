package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.source.config.PollingSettings;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.connectors.testing.Traffic;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Heartbeat;
import dev.bergwatch.model.event.TableFailure;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A catalog that fails, hangs or lags: never "no change", never a drop, never another table's
 * problem.
 */
class CatalogTroubleTest {
  private static final String TABLE = "^GET /v1/namespaces/db/tables/t(\\?|$)";

  @TempDir Path folder;
  private RestServer server;
  private DrivenSource source;
  private TestTable table;

  @BeforeEach
  void serve() {
    server = new RestServer(folder);
    table = server.lake().create("db.t");
    source = new DrivenSource(server.lake());
  }

  @AfterEach
  void close() {
    source.close();
    server.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 404})
  void aTableThatCannotBeLoadedFailsOnceAndThenCatchesUp(int status) {
    source.start().untilCaughtUp();
    try (Traffic.Fault fault = server.traffic().fail(TABLE, status)) {
      table.set("a", "1");
      source.untilTold("table.failed db.t");
      int hits = fault.hits();
      source.until(() -> fault.hits() > hits + 1);
    }
    source.untilTold("property.changed db.t");
    assertThat(source.story())
        .containsExactly(
            "table.discovered db.t",
            "table.failed db.t",
            "table.recovered db.t",
            "property.changed db.t");
  }

  @Test
  void aProxyThatAnswers404ToEverythingDropsNothing() {
    source.start().untilCaughtUp();
    try (Traffic.Fault fault = server.traffic().fail(".", 404)) {
      source.untilTold("table.failed db.t");
    }
    source.untilTold("table.recovered db.t");
    assertThat(source.story())
        .containsExactly("table.discovered db.t", "table.failed db.t", "table.recovered db.t");
  }

  @Test
  void aNamespaceThatCannotBeListedNeitherDropsNorCreates() {
    server.lake().create("locked.old");
    server.forbid("locked");
    source.start().untilCaughtUp();
    server.allow("locked");
    server.forbid("db");
    source.untilTold("table.discovered locked.old");
    server.lake().create("db.fresh");
    int listings = server.traffic().count(RestServer.LISTINGS);
    source.until(() -> server.traffic().count(RestServer.LISTINGS) > listings + 20);
    server.allow("db");
    source.untilTold("table.created db.fresh");
    assertThat(source.story())
        .containsExactly(
            "table.discovered db.t", "table.discovered locked.old", "table.created db.fresh");
  }

  @Test
  void aTableThatIsUnreadableFromTheStartIsReportedAndLaterFollowed() {
    try (Traffic.Fault fault = server.traffic().fail(TABLE, 403)) {
      source.start().untilCaughtUp();
      assertThat(source.caughtUp.get(0)).singleElement().asString().startsWith("lake.db.t: ");
    }
    source.untilTold("table.discovered db.t");
    int polls = server.traffic().count(TABLE);
    source.until(() -> server.traffic().count(TABLE) > polls + 10);
    server.lake().rename("db.t", "db.u");
    source.untilTold("table.renamed db.u");
    assertThat(source.story())
        .containsExactly(
            "table.failed db.t",
            "table.recovered db.t",
            "table.discovered db.t",
            "table.renamed db.u");
  }

  @Test
  void aHigherFormatVersionIsRefusedForThatTableAlone() {
    server.lake().create("db.future", Map.of("format-version", "4"));
    source.start().untilCaughtUp();
    assertThat(source.story())
        .containsExactlyInAnyOrder("table.discovered db.t", "table.failed db.future");
    assertThat(source.all(EventType.TABLE_FAILED).get(0).data(TableFailure.class).cause())
        .contains("format version 4");
  }

  @Test
  void aHungTableHoldsUpNoOther() {
    TestTable other = server.lake().create("db.other");
    source.parallelism = 1;
    source.threads = true;
    source.start().untilCaughtUp();
    try (Traffic.Fault fault = server.traffic().hang(TABLE)) {
      source.until(() -> fault.hits() > 0);
      other.set("a", "1");
      source.untilTold("property.changed db.other");
      source.skip(Duration.ofMinutes(2));
      source.untilTold("table.failed db.t");
    }
    source.untilTold("table.recovered db.t");
  }

  @Test
  void aHungCatalogHoldsUpNoOther() {
    try (Lake files = Lake.hadoop(folder.resolve("files"));
        Traffic.Fault fault = server.traffic().hang(".")) {
      files.create("db.file");
      source.threads = true;
      source.catalog("files", files).start().untilTold("table.discovered db.file");
      source.until(() -> fault.hits() > 0);
      assertThat(source.story()).containsExactly("table.discovered db.file");
    }
    source.untilTold("table.discovered db.t");
  }

  @Test
  void aListingThatHangsIsGivenUpAndTriedAgain() {
    source.threads = true;
    try (Traffic.Fault fault = server.traffic().hang(RestServer.LISTINGS)) {
      source.start().until(() -> fault.hits() > 0);
      source.skip(Duration.ofMinutes(2));
      source.untilCaughtUp();
      assertThat(source.caughtUp)
          .containsExactly(List.of("lake: A listing got no answer within 90 s"));
    }
    source.untilTold("table.discovered db.t");
  }

  @Test
  void aNameThatWasUnreadableAndTurnsOutToBeNoTableIsLetGo() {
    try (Traffic.Fault fault = server.traffic().fail(TABLE, 403)) {
      source.start().untilCaughtUp();
    }
    assertThat(source.storedTables()).isOne();
    try (Traffic.Fault fault = server.traffic().fail(TABLE, 404)) {
      source.until(() -> source.storedTables() == 0);
    }
    assertThat(source.story()).containsExactly("table.failed db.t", "table.released db.t");
  }

  @Test
  void aBriefFaultIsNotReportedBecauseTheOutputWasBlockedMeanwhile() {
    source.parallelism = 1;
    source.start().untilCaughtUp();
    try (Traffic.Fault fault = server.traffic().fail(TABLE, 403)) {
      // The fetch runs within the call that starts it, and its result waits for the next.
      source.until(() -> source.step(1), () -> fault.hits() > 0);
    }
    source.skip(Duration.ofMinutes(5));
    table.set("a", "1");
    source.untilTold("property.changed db.t");
    assertThat(source.story()).containsExactly("table.discovered db.t", "property.changed db.t");
  }

  @Test
  void manyTablesThatWaitForMemoryAreAllReadInTheEnd() {
    for (int i = 0; i < 30; i++) {
      server.lake().create("db.big" + i, Map.of("notes", "x".repeat(200_000)));
    }
    source.parallelism = 1;
    source.threads = true;
    source.memoryBytes = 1 << 20;
    source.start().untilCaughtUp();
    assertThat(source.story()).hasSize(31).allMatch(line -> line.startsWith("table.discovered"));
  }

  @Test
  void aStaleReadSaysNothing() {
    TableMetadata stale = table.metadata();
    table.set("a", "1");
    source.tail(settings -> settings.withRewindAfter(Duration.ofHours(1)));
    source.start().untilCaughtUp();
    server.tables().serveStale("db.t", stale);
    int polls = server.traffic().count(TABLE);
    source.until(() -> server.traffic().count(TABLE) > polls + 5);
    table.set("a", "2");
    server.tables().serveCurrent("db.t");
    source.untilTold("property.changed db.t");
    assertThat(source.story()).containsExactly("table.discovered db.t", "property.changed db.t");
  }

  @Test
  void heartbeatsNameWhatIsFailing() {
    PollingSettings pace = DrivenSource.BRISK;
    source.watch =
        new WatchSettings(
            TableFilter.ALL,
            TailSettings.DEFAULT,
            new Overrides<>(List.of()),
            new PollingSettings(
                pace.pollInterval(),
                pace.maxPollsPerSecond(),
                pace.discoveryInterval(),
                pace.dropAfter(),
                Duration.ofMillis(1),
                true));
    source.parallelism = 1;
    source.start().untilCaughtUp();
    try (Traffic.Fault fault = server.traffic().fail(".", 403)) {
      source.until(
          () ->
              lastHeartbeat().tablesFailing() == 1 && !lastHeartbeat().failingCatalogs().isEmpty());
      assertThat(lastHeartbeat().tablesWatched()).isEqualTo(1);
      assertThat(lastHeartbeat().failing())
          .extracting(Heartbeat.Trouble::name)
          .containsExactly("lake.db.t");
      assertThat(lastHeartbeat().failingCatalogs())
          .extracting(Heartbeat.Trouble::name)
          .containsExactly("lake");
    }
  }

  private Heartbeat lastHeartbeat() {
    List<ChangeEvent> beats = source.all(EventType.HEARTBEAT);
    return beats.get(beats.size() - 1).data(Heartbeat.class);
  }
}
