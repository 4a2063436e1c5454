package dev.bergwatch.connectors.view;

import static dev.bergwatch.connectors.view.DrivenViews.lines;
import static dev.bergwatch.connectors.view.ViewVersionsTest.decoded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.testing.Answer;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.Traffic;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.TableFailure;
import dev.bergwatch.model.event.ViewChanged;
import dev.bergwatch.model.event.ViewRenamed;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.TableFilter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Views' names, failures and restores, in a REST catalog. */
class ViewWatcherTest {
  private static final String VIEW_LOADS = "^GET /v1/namespaces/[^/]+/views/";
  private static final String VIEW_LISTINGS = "^GET /v1/namespaces/[^/]+/views(\\?|$)";

  @TempDir Path folder;
  private RestServer server;
  private Lake lake;
  private DrivenViews views;

  @BeforeEach
  void start() {
    server = new RestServer(folder);
    lake = server.lake();
    lake.create("sales.orders");
    define("sales.a");
    views = new DrivenViews(lake).restart();
    assertThat(lines(views.run(5))).containsExactly("view.discovered sales.a");
  }

  @AfterEach
  void close() {
    views.close();
    server.close();
  }

  @Test
  void aViewsLifeIsTheSameInRestAndJdbc() {
    ViewCatalogCheck.play(lake);
    try (Lake jdbc = Lake.jdbc(folder.resolve("jdbc"))) {
      ViewCatalogCheck.play(jdbc);
    }
    assertThat(server.traffic().count("^(POST|PUT|DELETE) ")).isZero();
  }

  @Test
  void aNameIsGivenUpBeforeItIsTaken() {
    define("sales.next");
    views.run(15);
    lake.renameView("sales.a", "sales.backup");
    lake.renameView("sales.next", "sales.a");
    assertThat(lines(views.run(15)))
        .containsExactly("view.renamed sales.backup", "view.renamed sales.a");

    lake.dropView("sales.a");
    define("sales.a");
    assertThat(lines(views.run(20)))
        .containsExactly("view.dropped sales.a", "view.created sales.a");

    lake.dropView("sales.a");
    lake.renameView("sales.backup", "sales.a");
    assertThat(lines(views.run(20)))
        .containsExactly("view.dropped sales.a", "view.renamed sales.a");
  }

  @Test
  void twoViewsMaySwapNames() {
    define("sales.b");
    views.run(15);
    lake.renameView("sales.a", "sales.tmp");
    lake.renameView("sales.b", "sales.a");
    lake.renameView("sales.tmp", "sales.b");

    assertThat(lines(views.run(40)))
        .containsExactlyInAnyOrder("view.renamed sales.a", "view.renamed sales.b");
  }

  @Test
  void aRenameOutOfTheGlobsIsTheLastEventAndNoDrop() {
    views.with(excluding("*.old_*")).restart().run(5);
    lake.renameView("sales.a", "sales.old_a");

    assertThat(decoded(views.run(40)))
        .singleElement()
        .extracting(event -> event.data(ViewRenamed.class).watched())
        .isEqualTo(false);
  }

  @Test
  void aViewThatReturnsIntoTheGlobsIsNewAgain() {
    views.with(excluding("*.old_*")).restart().run(5);
    define("sales.b");
    String first = decoded(views.run(15)).get(0).id();
    lake.renameView("sales.b", "sales.old_b");
    views.run(40);
    lake.renameView("sales.old_b", "sales.b");

    assertThat(decoded(views.run(15)))
        .singleElement()
        .extracting(ChangeEvent::id)
        .isNotEqualTo(first);
  }

  @Test
  void anExcludedViewThatCannotBeReadIsNoFailure() {
    define("sales.old_b");
    lake.dropView("sales.a");

    try (Traffic.Fault fault = server.traffic().fail(VIEW_LOADS + "old_b", 403)) {
      assertThat(lines(views.with(excluding("*.old_*")).restart().run(150)))
          .containsExactly("view.dropped sales.a");
      assertThat(fault.hits()).isPositive();
    }
  }

  @Test
  void aNameWhoseMeaningCannotBeLookedUpMakesTheInputsIncomplete() {
    try (Traffic.Fault fault = server.traffic().fail("^GET /v1/namespaces/[^/]+/tables/", 403)) {
      lake.defineView("sales.a", "select id from a.b.t", "id");

      assertThat(decoded(views.run(15)).get(0).data(ViewChanged.class).view().inputsComplete())
          .isFalse();
      assertThat(fault.hits()).isPositive();
    }
  }

  @Test
  void viewsAreNotCalledCurrentWhileOneBrieflyCannotBeRead() {
    try (Traffic.Fault fault = server.traffic().fail(VIEW_LOADS + "a", 403)) {
      assertThat(views.run(15)).extracting(Event::type).doesNotContain(EventType.VIEWS_CURRENT);
      assertThat(views.run(45)).extracting(Event::type).contains(EventType.VIEWS_CURRENT);
      assertThat(fault.hits()).isPositive();
    }
  }

  @Test
  void aViewThatIsNoLongerMatchedIsLetGoAndLaterDiscovered() {
    List<Event> released = views.with(excluding("*.a")).restart().run(15);
    assertThat(lines(released)).isEmpty();
    assertThat(released).extracting(Event::type).containsOnlyOnce(EventType.TABLE_RELEASED);

    assertThat(lines(views.with(WatchSettings.ALL).restart().run(5)))
        .containsExactly("view.discovered sales.a");
  }

  @Test
  void nothingLeavesBeforeACheckpointHoldsItAndARepeatIsTheSame() {
    define("sales.b");
    assertThat(lines(views.runWithoutCheckpoints(15))).isEmpty();
    views.checkpoint();
    List<Event> first = views.runWithoutCheckpoints(1);
    lake.dropView("sales.b");

    List<Event> again = views.restart().run(30);

    assertThat(lines(first)).containsExactly("view.created sales.b");
    assertThat(lines(again)).containsExactly("view.created sales.b", "view.dropped sales.b");
    assertThat(decoded(again).get(0)).isEqualTo(decoded(first).get(0));
  }

  @Test
  void aTransactionThatMayHaveTimedOutGivesAGap() {
    views.exactlyOnce(Duration.ofMinutes(10)).restart();
    define("sales.b");
    views.runWithoutCheckpoints(5);
    views.checkpoint();
    views.runWithoutCheckpoints(1);
    views.checkpoint();

    assertThat(decoded(views.idle(Duration.ofMinutes(11)).restart().run(5)))
        .extracting(ChangeEvent::subject, event -> event.data(Gap.class).reason())
        .containsExactly(tuple("sales.b", Gap.Reason.DELIVERY_UNCERTAIN));
    assertThat(lines(views.idle(Duration.ofMinutes(11)).restart().run(5))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 404})
  void aViewThatCannotBeReadIsNeverDroppedAndStopsNoOther(int status) {
    try (Traffic.Fault fault = server.traffic().fail(VIEW_LOADS + "a", status)) {
      define("sales.b");
      assertThat(lines(views.run(120))).containsExactly("view.created sales.b", "view.failed *");
      assertThat(fault.hits()).isLessThan(12);
      lake.defineView("sales.a", "select region from orders", "region");
    }

    assertThat(lines(views.restart().run(15)))
        .containsExactly("view.changed sales.a", "view.recovered *");
  }

  @Test
  void aRefusedListingProvesNoDrop() {
    try (Traffic.Fault fault = server.traffic().fail(VIEW_LISTINGS, 403)) {
      lake.defineView("sales.a", "select region from orders", "region");
      assertThat(lines(views.run(15))).containsExactly("view.changed sales.a");
      lake.dropView("sales.a");
      assertThat(lines(views.run(60))).containsExactly("view.failed *");
      assertThat(fault.hits()).isPositive();
    }

    assertThat(lines(views.run(90)))
        .containsExactlyInAnyOrder("view.recovered *", "view.dropped sales.a");
  }

  @Test
  void aServerThatStopsOfferingViewsHasNotDroppedThem() {
    server.answer(
        "^GET /v1/config",
        request -> Answer.ok(Map.of("defaults", Map.of(), "overrides", Map.of())));

    assertThat(decoded(views.restart().run(60)))
        .singleElement()
        .satisfies(
            event ->
                assertThat(event.data(TableFailure.class).cause())
                    .contains("view-endpoints-supported"));
  }

  @Test
  void aCatalogWithoutViewsIsNoTrouble() {
    try (Lake hadoop = Lake.hadoop(folder.resolve("hadoop"));
        DrivenViews none = new DrivenViews(hadoop).restart()) {
      hadoop.create("sales.orders");
      assertThat(lines(none.run(60))).isEmpty();
      assertThat(none.watcher().caughtUp()).hasValue(List.of());
    }
  }

  @Test
  void theFirstViewOfAJdbcCatalogIsFoundThoughItsSchemaWasOlder() {
    Map<String, String> old =
        Map.of(
            "type",
            "jdbc",
            "uri",
            "jdbc:sqlite:" + folder.resolve("old.db"),
            "warehouse",
            folder.resolve("old").toString());
    try (Lake before = new Lake(old, Map.of());
        DrivenViews watched = new DrivenViews(before).restart()) {
      assertThat(lines(watched.run(5))).isEmpty();
      assertThat(watched.watcher().caughtUp()).hasValue(List.of());
      try (Lake upgraded = new Lake(old, Map.of("jdbc.schema-version", "V1"))) {
        upgraded.createView("sales.first");
      }

      assertThat(lines(watched.run(70))).containsExactly("view.created sales.first");
    }
  }

  @Test
  void aDescriptionSurvivesARestart() {
    views.watcher().describe("command");
    views.checkpoint();

    assertThat(lines(views.restart().run(5))).containsExactly("view.described sales.a");
  }

  private void define(String name) {
    lake.defineView(name, "select id from orders", "id");
  }

  private static WatchSettings excluding(String glob) {
    WatchSettings all = WatchSettings.ALL;
    return new WatchSettings(
        new TableFilter(all.tables().include(), List.of(new Glob(glob))),
        all.tail(),
        all.overrides(),
        all.polling());
  }
}
