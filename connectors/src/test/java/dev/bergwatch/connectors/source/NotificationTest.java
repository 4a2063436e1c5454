package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A message is a reason to poll, never a fact. Left alone, this source would look once an hour. */
class NotificationTest {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration SECOND = Duration.ofSeconds(1);

  @TempDir Path folder;
  private RestServer server;
  private DrivenSource source;
  private Hooks hooks;
  private TestTable table;

  @BeforeEach
  void serve() {
    server = new RestServer(folder);
    table = server.lake().create("db.t");
    server.lake().create("other.u");
    source = new DrivenSource(server.lake());
    source.poll(HOUR, 200, HOUR);
    hooks = new Hooks(source);
  }

  @AfterEach
  void close() {
    source.close();
    server.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aMessageHasItsTablePolledOnceAndNoOther(int readers) {
    source.parallelism = readers;
    start();
    table.set("a", "1");
    hooks.table("db.t");
    assertThat(source.runFor(SECOND).story()).endsWith("property.changed db.t");
    source.runFor(Duration.ofSeconds(10));
    assertThat(server.traffic().requests("^GET /v1/namespaces"))
        .singleElement()
        .matches(request -> request.line().contains("/db/tables/t"));
  }

  @Test
  void aBucketsMessageFindsTheTableByItsFolderAfterARescale() {
    start().kill();
    source.parallelism = 3;
    start();
    table.set("a", "1");
    hooks.object(table.metadataFile());
    assertThat(source.runFor(SECOND).story()).endsWith("property.changed db.t");
    assertThat(server.traffic().count(RestServer.LISTINGS)).isZero();
  }

  @Test
  void aMessageThatComesBeforeItsCommitLeadsToMoreTries() {
    start();
    hooks.table("db.t");
    source.runFor(SECOND);
    table.set("a", "1");
    assertThat(source.runFor(Duration.ofSeconds(2)).story()).endsWith("property.changed db.t");
  }

  @Test
  void aFileThatNeverCommitsIsLookedForLessAndLessOftenAndNeverRead() {
    start();
    source.stepMs = 200;

    hooks.object(table.metadataFile().replaceFirst("00000-", "00001-"));
    source.runFor(Duration.ofMinutes(5));
    assertThat(server.traffic().statuses(RestServer.LOADS)).hasSizeBetween(9, 13).containsOnly(304);
    server.traffic().reset();
    source.runFor(Duration.ofMinutes(5));
    assertThat(server.traffic().count(".")).isZero();
    assertThat(source.story()).hasSize(2);
  }

  @Test
  void anUnknownNameHasItsNamespaceListed() {
    start();
    hooks.table("db.fresh");
    source.runFor(Duration.ofMillis(500));
    server.lake().create("db.fresh");
    assertThat(source.runFor(Duration.ofSeconds(2)).story()).endsWith("table.created db.fresh");
    assertThat(server.traffic().requests(RestServer.LISTINGS))
        .allMatch(request -> request.line().contains("/db/tables"));
  }

  @Test
  void anUnknownFolderOrNamespaceHasTheCatalogListed() {
    start();
    hooks.object(server.lake().create("far.fresh").metadataFile());
    assertThat(source.runFor(SECOND).story()).endsWith("table.created far.fresh");
    source.runFor(Duration.ofSeconds(10));
    server.lake().create("farther.fresh");
    hooks.table("farther.fresh");
    assertThat(source.runFor(SECOND).story()).endsWith("table.created farther.fresh");
  }

  @Test
  void aNameThatAMessageMadeUpIsNeverSentToTheCatalog() {
    start();
    hooks.table("DB.t");
    hooks.table("db.invented");
    source.runFor(Duration.ofSeconds(10));
    assertThat(server.traffic().count("DB|invented")).isZero();
    assertThat(source.story()).hasSize(2);
  }

  @Test
  void aStormStaysWithinTheBudget() {
    List<String> names = IntStream.range(0, 20).mapToObj(i -> "db.t" + i).toList();
    names.forEach(server.lake()::create);
    source.poll(HOUR, 20, HOUR);
    start();
    for (int step = 0; step < 100; step++) {
      for (int i = 0; i < 5; i++) {
        hooks.table(names.get((5 * step + i) % names.size()));
      }
      hooks.table("db.unknown" + step);
      hooks.object("/elsewhere/t" + step + "/metadata/00001-a.metadata.json");
      source.step(1000);
    }
    assertThat(server.traffic().count(RestServer.LOADS)).as("in 5 s").isBetween(50, 102);
    assertThat(server.traffic().count(RestServer.LISTINGS)).isLessThan(16);
  }

  @Test
  void aClaimFollowsTheVersionThatItIsAboutEvenForANewTable() {
    start();
    table.set("a", "1");
    hooks.commit("db.t", table.metadataFile(), "etl");
    hooks.commit("db.fresh", server.lake().create("db.fresh").metadataFile(), "dbt");
    source.runFor(Duration.ofSeconds(2));

    for (String key : List.of("lake.db.t", "lake.db.fresh")) {
      assertThat(source.committed)
          .filteredOn(event -> event.key().equals(key))
          .extracting(Event::type)
          .endsWith(EventType.VERSION_COMPLETED, EventType.AUTHOR_CLAIMED);
    }
    assertThat(source.all(EventType.AUTHOR_CLAIMED))
        .extracting(ChangeEvent::subject, event -> event.data(AuthorClaim.class).actor())
        .containsExactlyInAnyOrder(tuple("db.t", "etl"), tuple("db.fresh", "dbt"));
  }

  @Test
  void aChangeWithoutAMessageIsReportedAndCounted() {
    source.poll(SECOND, 200, HOUR);
    start();
    table.set("a", "late message");
    source.runFor(Duration.ofSeconds(2));
    hooks.table("db.t");
    source.runFor(Duration.ofSeconds(10));
    assertThat(source.metrics.count("changesWithoutNotification")).isZero();

    table.set("a", "no message");
    source.runFor(Duration.ofSeconds(10));
    assertThat(source.all(EventType.PROPERTY_CHANGED)).hasSize(2);
    assertThat(source.metrics.count("changesWithoutNotification")).isOne();
  }

  private DrivenSource start() {
    source.start().untilCaughtUp();
    server.traffic().reset();
    return source;
  }
}
