package dev.bergwatch.analysis.dependencies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.BuiltIn;
import dev.bergwatch.analysis.alerts.Cause;
import dev.bergwatch.analysis.alerts.RuleMatch;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.tail.Replay;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.connectors.view.DrivenViews;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.TableDropped;
import dev.bergwatch.model.event.TableRenamed;
import dev.bergwatch.model.event.Writer;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real views and schema changes, in a second-by-second play. Renames and drops of tables are told
 * by hand.
 */
class DependenciesTest {
  private static final String ORDERS = "sales.orders";

  @TempDir Path folder;
  private final List<ChangeEvent> alerts = new ArrayList<>();
  private final Set<String> told = new HashSet<>();
  private Lake lake;
  private TestTable orders;
  private DrivenViews views;
  private Dependencies dependencies;

  @BeforeEach
  void watchALake() throws IOException {
    lake = Lake.jdbc(folder);
    orders = lake.create(ORDERS);
    lake.viewBuilder("sales.big", "id")
        .withQuery("spark", "select id from orders where amount > 100")
        .withProperty("team", "finance")
        .create();
    lake.defineView("sales.ids", "select id from orders", "id");
    lake.defineView("mart.top", "select id from sales.BIG", "id");
    views = new DrivenViews(lake).restart();
    restore("labels: [team]");
    run(5);
  }

  @AfterEach
  void close() {
    views.close();
    lake.close();
  }

  @Test
  void aDroppedColumnBreaksTheViewsThatReadItUntilTheyAreMended() throws IOException {
    alter(schema -> schema.deleteColumn("amount"));
    run(15);

    assertThat(alerts)
        .singleElement()
        .extracting(ChangeEvent::table)
        .isEqualTo("lake.sales.orders");
    Alert raised = alerts.get(0).data(Alert.class);
    assertThat(raised.message())
        .isEqualTo(
            "2 views are broken, since the column amount was dropped: lake.sales.big, lake.mart.top");
    assertThat(raised.downstream()).containsExactly("lake.sales.big", "lake.mart.top");
    assertThat(raised.labels()).isEqualTo(Map.of("team", "finance"));

    restore("labels: [team]");
    run(15);
    assertThat(alerts).hasSize(1);

    lake.defineView("sales.big", "select id from orders", "id");
    run(15);
    assertThat(alerts)
        .extracting(ChangeEvent::type, event -> event.data(Alert.class).alertId())
        .containsExactly(
            tuple(EventType.ALERT_RAISED, raised.alertId()),
            tuple(EventType.ALERT_RESOLVED, raised.alertId()));
  }

  @Test
  void aViewThatWasMendedJustBeforeTheChangeRaisesNothing() {
    lake.defineView("sales.big", "select id from orders", "id");
    alter(schema -> schema.deleteColumn("amount"));
    run(60);

    assertThat(alerts).isEmpty();
  }

  @Test
  void viewsThatWereDroppedJustBeforeTheChangeRaiseNothing() {
    lake.dropView("mart.top");
    lake.dropView("sales.big");
    alter(schema -> schema.deleteColumn("amount"));
    run(90);

    assertThat(alerts).isEmpty();
  }

  @Test
  void aViewThatIsFirstSeenAfterTheChangeIsBrokenToo() {
    lake.defineView("sales.regions", "select * from orders", "id", "region", "amount");
    alter(schema -> schema.renameColumn("region", "area"));
    run(30);
    assertThat(messages())
        .containsExactly(
            "A view is broken, since the column region was renamed to area: lake.sales.regions");

    alter(schema -> schema.renameColumn("area", "region"));
    run(1);
    assertThat(alerts).last().extracting(ChangeEvent::type).isEqualTo(EventType.ALERT_RESOLVED);
  }

  @Test
  void aFieldOfAStructBreaksOnlyTheViewsThatNameIt() {
    alter(
        schema ->
            schema.addColumn(
                "address",
                Types.StructType.of(
                    Types.NestedField.optional(1, "city", Types.StringType.get()),
                    Types.NestedField.optional(2, "zip", Types.StringType.get()))));
    lake.defineView("sales.cities", "select o.address.city from orders o", "city");
    lake.defineView("sales.zips", "select address.zip from orders", "zip");
    run(15);
    alter(schema -> schema.deleteColumn("address.zip"));
    run(15);

    assertThat(messages())
        .containsExactly(
            "A view is broken, since the column address.zip was dropped: lake.sales.zips");
  }

  @Test
  void aColumnOfTheSameNameInAnotherTableBreaksNothing() {
    TestTable refunds = lake.create("sales.refunds");
    lake.defineView(
        "sales.net",
        "select id from orders where id in (select id from refunds where amount > 0)",
        "id");
    lake.dropView("mart.top");
    lake.dropView("sales.big");
    run(30);
    alter(schema -> schema.deleteColumn("amount"));
    run(30);

    assertThat(refunds.table().schema().findField("amount")).isNotNull();
    assertThat(alerts).isEmpty();
  }

  @Test
  void aRenamedTableBreaksEveryViewOverItUnlessAnotherIsSwappedIn() {
    tell(
        "old",
        "sales.backup",
        EventType.TABLE_RENAMED,
        new TableRenamed(ORDERS, true, null, null, null));
    run(20);
    tell(
        "new",
        ORDERS,
        EventType.TABLE_RENAMED,
        new TableRenamed("sales.next", true, "uuid", List.of(), false));
    tell("old", "sales.backup", EventType.TABLE_DROPPED, new TableDropped("uuid"));
    run(60);
    assertThat(alerts).isEmpty();

    tell(
        "new",
        "sales.sold",
        EventType.TABLE_RENAMED,
        new TableRenamed(ORDERS, true, null, null, null));
    run(45);
    assertThat(alerts).extracting(ChangeEvent::subject).containsExactly(ORDERS);
    assertThat(messages())
        .containsExactly(
            "3 views are broken, since it was renamed to sales.sold: lake.sales.big, lake.sales.ids, lake.mart.top");
  }

  @Test
  void aViewInADroppedTablesPlaceMendsItsReadersInEitherOrder() {
    lake.create("sales.raw");
    lake.drop(ORDERS);
    lake.defineView(ORDERS, "select * from raw", "id", "region", "amount");
    run(15);
    tell("old", ORDERS, EventType.TABLE_DROPPED, new TableDropped(null));
    run(60);

    assertThat(alerts).isEmpty();
  }

  @Test
  void aViewThatIsCreatedAgainWithoutAColumnBreaksThoseOverIt() {
    lake.dropView("sales.big");
    lake.defineView("sales.big", "select region from orders", "region");
    run(60);

    assertThat(messages())
        .containsExactly("A view is broken, since the column id was dropped: lake.mart.top");
  }

  @Test
  void breakingAgainIsAnotherEventOfTheSameAlert() {
    alter(schema -> schema.deleteColumn("amount"));
    run(15);
    lake.defineView("sales.big", "select id from orders", "id");
    run(15);
    lake.defineView("sales.big", "select id from orders where amount > 100", "id");
    run(30);

    assertThat(alerts)
        .extracting(ChangeEvent::type)
        .containsExactly(EventType.ALERT_RAISED, EventType.ALERT_RESOLVED, EventType.ALERT_RAISED);
    assertThat(alerts).extracting(ChangeEvent::id).doesNotHaveDuplicates();
  }

  @Test
  void switchingTheRuleOffResolvesItsAlerts() throws IOException {
    alter(schema -> schema.deleteColumn("amount"));
    run(15);
    restore("built-in: {view-broken: false}");
    run(1);

    assertThat(messages()).last().isEqualTo("The rule no longer applies");
  }

  @Test
  void aDropsAlertListsWhatIsDownstreamThroughViewsCommitsAndCycles() {
    lake.defineView("sales.ids", "select id from orders union select id from mart.daily", "id");
    run(15);
    commit("mart.daily", "sales.ids");
    Cause drop = new Cause(new EventScope("id", "lake", ORDERS, null, null, 0, ""), null, false);

    dependencies.accept(
        drop.raise(BuiltIn.TABLE_DROPPED.byDefault(), RuleMatch.of(null, "The table was dropped")),
        0,
        this::collect);
    dependencies.accept(
        drop.raise(BuiltIn.GAP.byDefault(), RuleMatch.of(null, "A gap")), 0, this::collect);

    assertThat(messages())
        .containsExactly(
            "The table was dropped. Downstream: lake.sales.big, lake.sales.ids, lake.mart.top, lake.mart.daily",
            "A gap");
  }

  @Test
  void commitsMayNameTheirInputsByLocation() {
    commit("mart.daily", "s3a://lake/raw.clicks/");
    commit("mart.weekly", "s3://lake/mart.daily");
    commit("mart.old", "raw.clicks");
    commit("mart.old", "kafka://broker/clicks");

    Cause drop = new Cause(scopeOf("raw.clicks"), null, false);
    dependencies.accept(
        drop.raise(BuiltIn.TABLE_DROPPED.byDefault(), RuleMatch.of(null, "Dropped")),
        0,
        this::collect);

    assertThat(messages())
        .containsExactly("Dropped. Downstream: lake.mart.daily, lake.mart.weekly");
  }

  private void commit(String table, String inputs) {
    Map<String, String> summary = Map.of("bergwatch.lineage.inputs", inputs);
    accept(
        scopeOf(table)
            .event(
                EventType.SNAPSHOT_PUBLISHED,
                new SnapshotInfo(
                    "1",
                    null,
                    1,
                    EventJson.time(0),
                    "append",
                    summary,
                    List.of("main"),
                    Writer.of(summary),
                    true,
                    null,
                    null,
                    null,
                    null)));
  }

  private static EventScope scopeOf(String table) {
    return new EventScope(
        table, Lake.NAME, table, "uuid", "s3://lake/" + table + "/metadata/1.json", 0, "");
  }

  private void alter(UnaryOperator<UpdateSchema> change) {
    change.apply(orders.table().updateSchema()).commit();
    try (CatalogClient client =
        CatalogClient.open(Lake.NAME, new ConfiguredCatalog(Lake.NAME, lake.properties()))) {
      Replay.run(
          client.load(orders.id()),
          TailSettings.DEFAULT.withStart(Start.EARLIEST),
          event -> {
            if (told.add(event.id())) {
              accept(event);
            }
          });
    }
  }

  private void tell(String tableId, String subject, EventType type, EventData data) {
    accept(
        new EventScope(tableId, Lake.NAME, subject, "uuid", null, views.nowMs(), "" + views.nowMs())
            .event(type, data));
  }

  private void run(int seconds) {
    for (int second = 0; second < seconds; second++) {
      views.run(1).forEach(this::accept);
      dependencies.review(views.nowMs(), this::collect);
    }
  }

  private void accept(Event event) {
    if (Dependencies.needs(event, true)) {
      dependencies.accept(event, views.nowMs(), this::collect);
    }
  }

  private void collect(Event alert) {
    alerts.add(EventSchemas.decode(alert));
  }

  private List<String> messages() {
    return alerts.stream().map(alert -> alert.data(Alert.class).message()).toList();
  }

  private void restore(String yaml) throws IOException {
    dependencies =
        new Dependencies(
            Section.read(yaml, root -> AlertSettings.read(root, List.of(), Masking.DEFAULT, true)),
            new CommitInputs(Set.of(Lake.NAME), Map.of()),
            Duration.ofSeconds(30),
            dependencies == null ? List.of() : stored(Reader.CODEC, dependencies.readers()),
            dependencies == null ? List.of() : stored(NameHistory.CODEC, dependencies.names()));
  }

  private static <T> List<T> stored(StateCodec<T> codec, List<T> values) throws IOException {
    List<T> copies = new ArrayList<>();
    for (T value : values) {
      copies.add(codec.decode(codec.version(), codec.encode(value)));
    }
    return copies;
  }
}
