package dev.bergwatch.connectors.view;

import static dev.bergwatch.connectors.view.DrivenViews.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.view.ViewSettings.SqlMasking;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.ColumnLineage;
import dev.bergwatch.model.event.ColumnRead;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.ViewChanged;
import dev.bergwatch.model.event.ViewData;
import dev.bergwatch.model.event.ViewInfo;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.BaseView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is said of one view as it is replaced and altered. */
class ViewVersionsTest {
  private static final String VIEW = "sales.big";

  @TempDir Path folder;
  private Lake lake;
  private DrivenViews views;

  @BeforeEach
  void createView() {
    lake = Lake.jdbc(folder);
    lake.create("sales.orders");
    define("amount > 100");
    views = new DrivenViews(lake);
  }

  @AfterEach
  void close() {
    views.close();
    lake.close();
  }

  @Test
  void aViewCarriesItsSqlAndWhoseEachColumnIs() {
    lake.create(
        "sales.regions",
        new Schema(Types.NestedField.optional(1, "Name", Types.StringType.get())),
        PartitionSpec.unpartitioned(),
        Map.of());
    lake.defineView(
        VIEW,
        "select name, sum(amount) from orders join regions on region = name group by name",
        "name",
        "total");

    ViewInfo view = only(views.restart().run(5)).data(ViewInfo.class);

    assertThat(view.dialect()).isEqualTo("spark");
    assertThat(view.inputs()).containsExactly("lake.sales.orders", "lake.sales.regions");
    assertThat(view.inputsComplete()).isTrue();
    ColumnRead amount = new ColumnRead("amount", List.of("lake.sales.orders"));
    ColumnRead name = new ColumnRead("name", List.of("lake.sales.regions"));
    assertThat(view.reads())
        .containsExactlyInAnyOrder(
            amount, name, new ColumnRead("region", List.of("lake.sales.orders")));
    assertThat(view.columnLineage())
        .containsExactly(
            new ColumnLineage("name", ColumnLineage.Transformation.IDENTITY, List.of(name)),
            new ColumnLineage("total", ColumnLineage.Transformation.AGGREGATION, List.of(amount)));
  }

  @Test
  void aColumnThatAnUnknownInputMayOwnHasNoLineage() {
    lake.defineView(VIEW, "select amount from hive.raw.payments, orders", "amount");

    ViewInfo view = only(views.restart().run(5)).data(ViewInfo.class);

    assertThat(view.inputs()).containsExactly("hive.raw.payments", "lake.sales.orders");
    assertThat(view.columnLineage()).isEmpty();
  }

  @Test
  void everyVersionBetweenTwoPollsIsReportedEvenOneThatReturns() {
    views.restart().run(5);
    define("amount > 200");
    define("amount > 100");
    define("amount > 200");

    List<ChangeEvent> events = decoded(views.run(15));

    assertThat(events).extracting(ChangeEvent::id).doesNotHaveDuplicates();
    assertThat(events)
        .map(event -> event.data(ViewChanged.class))
        .extracting(
            ViewChanged::oldSql, change -> change.view().sql(), change -> change.view().versionId())
        .containsExactly(
            tuple(sql("amount > 100"), sql("amount > 200"), 2),
            tuple(sql("amount > 200"), sql("amount > 100"), 1),
            tuple(sql("amount > 100"), sql("amount > 200"), 2));
  }

  @Test
  void lostVersionsGiveAGapAndThenThoseThatAreKept() {
    lake.view(VIEW).updateProperties().set("version.history.num-entries", "2").commit();
    views.restart().run(5);
    IntStream.rangeClosed(2, 5).forEach(version -> define("amount > " + version));

    List<ChangeEvent> events = decoded(views.run(15));

    assertThat(events.get(0).data(Gap.class))
        .extracting(Gap::reason, Gap::view)
        .containsExactly(Gap.Reason.METADATA_MISSING, true);
    assertThat(events.subList(1, events.size()))
        .map(event -> event.data(ViewChanged.class))
        .extracting(
            ViewChanged::oldVersionId, change -> change.view().versionId(), ViewChanged::coalesced)
        .containsExactly(tuple(1, 4, true), tuple(4, 5, false));
  }

  @Test
  void aViewThatKeepsOneVersionHasAGapOnlyIfItSkipped() {
    lake.view(VIEW).updateProperties().set("version.history.num-entries", "1").commit();
    views.restart().run(5);
    define("amount > 2");
    assertThat(lines(views.run(15))).containsExactly("view.changed sales.big");

    define("amount > 3");
    define("amount > 4");
    assertThat(lines(views.run(15)))
        .containsExactly("gap.detected sales.big", "view.changed sales.big");
  }

  @Test
  void aLongHistoryIsReportedWholeAndMarked() {
    lake.view(VIEW).updateProperties().set("version.history.num-entries", "100").commit();
    IntStream.rangeClosed(2, 45).forEach(version -> define("amount < " + version));
    WatchSettings all = WatchSettings.ALL;
    views.with(
        new WatchSettings(
            all.tables(), all.tail().withStart(Start.EARLIEST), all.overrides(), all.polling()));

    List<ChangeEvent> events = decoded(views.idle(Duration.ofMinutes(1)).restart().run(15));

    assertThat(events)
        .map(event -> event.data(ViewData.class).view().versionId())
        .isEqualTo(IntStream.rangeClosed(1, 45).boxed().toList());
    assertThat(events.subList(1, 45)).allMatch(event -> event.data(ViewChanged.class).historical());
  }

  @Test
  void propertiesChangeWithoutAVersionAndSecretsStayOut() {
    lake.view(VIEW).updateProperties().set("api-token", "first").commit();
    views.restart().run(5);
    lake.view(VIEW)
        .updateProperties()
        .set("api-token", "second")
        .set("comment", "Large orders")
        .commit();

    List<Event> events = views.run(15);

    ViewChanged change = only(events).data(ViewChanged.class);
    assertThat(change.definitionChanged()).isFalse();
    assertThat(change.propertyChanges())
        .extracting(PropertyChange::key, PropertyChange::after)
        .containsExactly(tuple("api-token", "***"), tuple("comment", "Large orders"));
    assertThat(events.toString()).doesNotContain("first", "second");
  }

  @Test
  void sqlThatCannotBeParsedStillGivesItsEvent() {
    lake.defineView(VIEW, "select id from orders ¿ where ¿ nonsense from nowhere", "id");

    ViewInfo view = only(views.restart().run(5)).data(ViewInfo.class);

    assertThat(view.inputsComplete()).isFalse();
    assertThat(view.inputs()).containsExactly("lake.sales.orders");
  }

  @Test
  void aChangeInTheSecondDialectAloneIsShown() {
    lake.viewBuilder(VIEW, "id")
        .withQuery("trino", sql("id = 1"))
        .withQuery("spark", sql("id = 1"))
        .replace();
    views.restart().run(5);
    lake.viewBuilder(VIEW, "id")
        .withQuery("trino", sql("id = 2"))
        .withQuery("spark", sql("id = 1"))
        .replace();

    ViewChanged change = only(views.run(15)).data(ViewChanged.class);

    assertThat(change.definitionChanged()).isTrue();
    assertThat(change.view().otherDialects()).isEqualTo(Map.of("trino", sql("id = 2")));
  }

  @ParameterizedTest
  @EnumSource(names = {"LITERALS", "ALL"})
  void maskedSqlStillTellsThatItChangedAndOldSqlIsMaskedToo(SqlMasking masking) {
    define("region = 'hunter2'");
    views.restart().run(5);
    define("region = 'hunter3'");

    List<Event> events =
        views
            .with(new ViewSettings(true, Duration.ofSeconds(10), Map.of(), masking, 1000))
            .restart()
            .run(5);

    ViewChanged change = only(events).data(ViewChanged.class);
    assertThat(change.definitionChanged()).isTrue();
    assertThat(change.view().inputs()).containsExactly("lake.sales.orders");
    assertThat(events.toString()).doesNotContain("hunter");
  }

  @Test
  void hidingTheSqlLaterRestatesTheViewAndHidesSparksColumnNames() {
    lake.viewBuilder(VIEW, "id")
        .withQuery("spark", "select concat(id, 'hunter2') from orders")
        .withProperty("spark.query-column-names", "concat(id, hunter2)")
        .replace();
    views.restart().run(5);

    List<Event> events =
        views
            .with(
                new ViewSettings(true, Duration.ofSeconds(10), Map.of(), SqlMasking.LITERALS, 1000))
            .restart()
            .run(25);

    assertThat(only(events).data(ViewChanged.class).view().sql())
        .isEqualTo("select concat(id, '***') from orders");
    assertThat(events.toString()).doesNotContain("hunter");
  }

  @Test
  void theSameSqlIsBoundAnewWhenItIsGivenAgain() {
    lake.viewBuilder(VIEW, "a")
        .withQuery("spark", "select * from orders")
        .withProperty("spark.query-column-names", "amount")
        .replace();
    views.restart().run(5);
    lake.load("sales.orders").table().updateSchema().renameColumn("amount", "total").commit();
    lake.viewBuilder(VIEW, "a")
        .withQuery("spark", "select * from orders")
        .withProperty("spark.query-column-names", "total")
        .replace();

    assertThat(only(views.run(15)).data(ViewChanged.class).view().reads())
        .extracting(ColumnRead::column)
        .containsExactly("total");
  }

  @Test
  void longSqlIsCutAtAWholeCharacterButReadWhole() {
    lake.defineView(VIEW, "select 'ééééé' as id from orders", "id");

    ViewInfo view =
        only(views
                .with(new ViewSettings(true, Duration.ofSeconds(10), Map.of(), SqlMasking.NONE, 11))
                .restart()
                .run(5))
            .data(ViewInfo.class);

    assertThat(view)
        .extracting(ViewInfo::sql, ViewInfo::sqlTruncated)
        .containsExactly("select 'é", true);
    assertThat(view.inputs()).containsExactly("lake.sales.orders");
  }

  @Test
  void aNewAliasCorrectsTheInputsOfAViewThatHasNotChanged() {
    lake.defineView(VIEW, "select id from prod.sales.orders", "id");
    assertThat(only(views.restart().run(5)).data(ViewInfo.class).inputs())
        .containsExactly("prod.sales.orders");

    views
        .with(
            new ViewSettings(
                true, Duration.ofSeconds(10), Map.of("prod", "lake"), SqlMasking.NONE, 1000))
        .restart();

    assertThat(only(views.run(25)).data(ViewChanged.class).view().inputs())
        .containsExactly("lake.sales.orders");
  }

  @Test
  void anOldHeadIsBelievedOnlyAfterAWhile() throws SQLException {
    views.restart().run(5);
    String first = metadataFile();
    define("amount > 200");
    views.run(15);
    String second = metadataFile();

    pointAt(first);
    assertThat(lines(views.run(20))).isEmpty();
    pointAt(second);
    assertThat(lines(views.run(40))).isEmpty();

    pointAt(first);
    List<ChangeEvent> events = decoded(views.run(45));
    assertThat(events).hasSize(2);
    assertThat(events.get(0).data(Gap.class).reason()).isEqualTo(Gap.Reason.HISTORY_REWRITTEN);
    assertThat(events.get(1).data(ViewChanged.class).view().versionId()).isEqualTo(1);
  }

  private void define(String condition) {
    lake.defineView(VIEW, sql(condition), "id");
  }

  private static String sql(String condition) {
    return "select id from orders where " + condition;
  }

  private String metadataFile() {
    return ((BaseView) lake.view(VIEW)).operations().current().metadataFileLocation();
  }

  private void pointAt(String file) throws SQLException {
    try (Connection database = DriverManager.getConnection(lake.properties().get("uri"));
        PreparedStatement update =
            database.prepareStatement(
                "update iceberg_tables set metadata_location = ? where table_name = 'big'")) {
      update.setString(1, file);
      update.executeUpdate();
    }
  }

  private static ChangeEvent only(List<Event> events) {
    assertThat(decoded(events)).hasSize(1);
    return decoded(events).get(0);
  }

  static List<ChangeEvent> decoded(List<Event> events) {
    return events.stream()
        .filter(event -> !event.type().internal())
        .map(EventSchemas::decode)
        .toList();
  }
}
