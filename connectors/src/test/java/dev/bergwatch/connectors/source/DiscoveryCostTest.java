package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What finding tables, and missing them, costs a catalog. */
class DiscoveryCostTest {
  private static final Duration HOUR = Duration.ofHours(1);

  @TempDir Path folder;
  private RestServer server;
  private DrivenSource source;

  @BeforeEach
  void serve() {
    server = new RestServer(folder);
    source = new DrivenSource(server.lake());
  }

  @AfterEach
  void close() {
    source.close();
    server.close();
  }

  @Test
  void firstDiscoveryTakesOneListingAndOneLoadATable() {
    int tables = 220;
    IntStream.range(0, tables).forEach(i -> server.lake().create("db.t" + i));
    source.poll(HOUR, 200, HOUR);
    source.start().untilCaughtUp();

    assertThat(source.all(EventType.TABLE_DISCOVERED)).hasSize(tables);
    assertThat(server.traffic().count("/db/tables(\\?|$)")).isOne();
    assertThat(server.traffic().count(RestServer.LOADS)).isEqualTo(tables);
  }

  @Test
  void aBaselineFromDiscoveryIsTheOneThatTheReaderWouldMake() {
    server.lake().create("db.t", Map.of("secret", "x")).append(2);
    source.start();
    source.until(() -> source.storedTables() == 1);
    source.step(1000);
    List<String> first = source.emitted.stream().map(Event::toString).toList();
    assertThat(first).isNotEmpty();
    assertThat(server.traffic().count(RestServer.LOADS)).isOne();

    source.failReaders();
    assertThat(source.untilCaughtUp().committed).extracting(Event::toString).isEqualTo(first);
  }

  @Test
  void aRenameWithinANamespaceCostsListingsOfThatNamespaceAlone() {
    start();
    server.lake().rename("db.t", "db.renamed");
    source.untilTold("table.renamed db.renamed").runFor(Duration.ofSeconds(5));
    assertThat(server.traffic().requests(RestServer.LISTINGS))
        .isNotEmpty()
        .allMatch(request -> request.line().contains("/db/tables"));
  }

  @Test
  void aDropWaitsForOneListingOfTheWholeCatalog() {
    start();
    server.lake().drop("db.t");
    source.untilTold("table.dropped db.t").runFor(Duration.ofSeconds(5));
    assertThat(server.traffic().count("/other/tables(\\?|$)")).isOne();
  }

  @Test
  void aMoveToAnotherNamespaceIsNoDrop() {
    start();
    server.lake().rename("db.t", "other.t");
    assertThat(source.untilTold("table.renamed other.t").story()).hasSize(3);
  }

  @Test
  void aRestartAsksWhetherEachTableChangedAndLoadsNone() {
    start().kill();
    source.start().untilCaughtUp();
    assertThat(server.traffic().statuses(RestServer.LOADS)).isNotEmpty().containsOnly(304);
  }

  private DrivenSource start() {
    server.lake().create("db.t");
    server.lake().create("other.u");
    source.poll(Duration.ofMillis(100), 200, HOUR);
    source.start().untilCaughtUp().runFor(Duration.ofSeconds(1));
    server.traffic().reset();
    return source;
  }
}
