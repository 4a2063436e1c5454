package dev.bergwatch.console.store;

import static dev.bergwatch.console.TableEvents.view;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.console.ConsoleFixture;
import dev.bergwatch.console.TableEvents;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.ViewInfo;
import dev.bergwatch.model.policy.Masking;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ViewsTest extends ConsoleFixture {
  private static final ViewInfo OVER_ORDERS = view("SELECT '<b>' FROM Orders", "lake.db.Orders");

  private final TableEvents table = new TableEvents("db.orders");
  private final TableEvents daily = new TableEvents("db.daily");
  private final TableEvents top = new TableEvents("db.top");

  @BeforeEach
  void twoViewsOverATable() {
    console.send(
        table.created(),
        daily.event(EventType.VIEW_CREATED, OVER_ORDERS),
        top.event(
            EventType.VIEW_DISCOVERED,
            view("SELECT * FROM daily, hive.x.y", "lake.db.daily", "hive.x.y")));
  }

  @Test
  void viewsAreListedAndCountedApartFromTables() {
    assertThat(console.all("tables", "/table")).containsExactly("lake.db.orders");
    assertThat(console.all("tables?show=views&value=bi", "/table"))
        .containsExactly("lake.db.daily", "lake.db.top");
    assertThat(console.api("status").at("/lake/tables").asInt()).isOne();
    assertThat(console.store.coverage().confirmed()).isOne();
    assertThat(console.page("/tables/lake.db.daily"))
        .contains("SELECT '&lt;b&gt;' FROM Orders")
        .doesNotContain("Growth", "is broken");
  }

  @Test
  void lineageFollowsEachNewVersion() {
    assertThat(neighbours("lake.db.orders", "downstream")).containsExactly("lake.db.daily");
    assertThat(neighbours("lake.db.top", "upstream")).containsExactly("hive.x.y", "lake.db.daily");

    console.send(
        top.replaced(view("SELECT * FROM gone", "lake.db.gone")), top.replaced(OVER_ORDERS));
    assertThat(neighbours("lake.db.top", "upstream")).containsExactly("lake.db.orders");
    assertThat(neighbours("lake.db.daily", "downstream")).isEmpty();

    console.send(
        top.renamed("db.best", OVER_ORDERS), daily.event(EventType.VIEW_DROPPED, OVER_ORDERS));
    assertThat(neighbours("lake.db.orders", "downstream")).containsExactly("lake.db.best");
    assertThat(console.all("changes?table=lake.db.best", "/id")).hasSize(4);
  }

  @Test
  void anUnchangedViewKeepsItsLineagePastTheRetention() {
    console.now = console.now.plus(Duration.ofDays(2));
    console.store.expire(Duration.ofDays(1));

    assertThat(neighbours("lake.db.orders", "downstream")).containsExactly("lake.db.daily");
  }

  @Test
  void theDrawingMarksBrokenViewsUntilTheAlertIsResolved() {
    Alert alert =
        table
            .alert("view-broken", "critical", true)
            .affecting(List.of("lake.db.daily", "lake.db.top"), "2 views are broken");
    console.send(table.event(EventType.ALERT_RAISED, alert));

    assertThat(drawn("lake.db.orders")).containsExactly("table", "view, broken", "view, broken");
    assertThat(console.page("/tables/lake.db.top"))
        .contains("This view is broken", "2 views are broken");
    assertThat(console.page("/alerts/" + alert.alertId())).contains("href=\"/tables/lake.db.top\"");

    console.send(table.event(EventType.ALERT_RESOLVED, alert), table.dropped());
    assertThat(drawn("lake.db.top"))
        .containsExactly("table, gone", "not a watched table", "view", "view");
  }

  @Test
  void viewsThatReadEachOtherAreDrawnOnce() {
    console.send(daily.replaced(view("SELECT * FROM top, daily", "lake.db.top", "lake.db.daily")));

    assertThat(drawn("lake.db.daily")).containsExactly("not a watched table", "view", "view");
  }

  @Test
  void aViewThatTheJobNoLongerDescribesIsNoLongerWatched() {
    console.lose(Topic.CHANGES);
    console.send(
        table.baseline(EventType.TABLE_DESCRIBED, Map.of()),
        daily.event(EventType.VIEW_DESCRIBED, OVER_ORDERS));
    assertThat(console.store.coverage().unconfirmed()).isOne();
    console.store.unwatchUnconfirmed();

    assertThat(console.all("tables?show=views", "/table")).containsExactly("lake.db.daily");
  }

  @Test
  void aSecretAmongAViewsChangedPropertiesIsMaskedAgain() {
    console.send(
        daily.replaced(
            OVER_ORDERS,
            new PropertyChange("db.password", PropertyChange.Kind.ADDED, null, "hunter2", false)));

    assertThat(console.all("changes?type=view.changed", "/data/property_changes/0/new"))
        .containsExactly(Masking.MASK);
  }

  private List<String> neighbours(String name, String side) {
    return console.api("tables/" + name).at("/lineage/" + side).findValuesAsText("name");
  }

  private List<String> drawn(String name) {
    return Pattern.compile("<text class=\"role\"[^>]*>([^<]*)")
        .matcher(console.page("/tables/" + name))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
