package dev.bergwatch.console.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.console.ConsoleFixture;
import dev.bergwatch.console.TableEvents;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlertsAndRequestsTest extends ConsoleFixture {
  private final TableEvents orders = new TableEvents("db.orders");

  @Test
  void anAlertAboutAChangeIsOpenForADayAndAStandingOneUntilItIsResolved() {
    console.send(
        orders.created(),
        orders.raised("policy", "warning", true),
        orders.raised("dropped", "critical", false));
    assertThat(console.all("alerts?limit=1", "/rule")).containsExactly("dropped", "policy");
    assertThat(console.all("tables", "/severity")).containsExactly("critical");

    console.now = console.now.plus(Duration.ofHours(25));
    console.store.closeOldAlerts();
    assertThat(console.all("alerts", "/rule")).containsExactly("policy");
    assertThat(console.all("tables", "/open_alerts")).containsExactly("1");

    console.send(orders.event(EventType.ALERT_RESOLVED, orders.alert("policy", "warning", true)));
    assertThat(console.all("alerts?state=past&rule=policy", "/resolution"))
        .containsExactly("policy says so");
    assertThat(console.all("tables?show=alerting", "/table")).isEmpty();
  }

  @Test
  void aSilencedAlertOpensWhenTheJobRaisesItAgain() {
    Alert alert = orders.alert("policy", "warning", true);
    console.send(orders.created(), orders.event(EventType.ALERT_RAISED, alert.underSilence()));
    assertThat(console.all("alerts?state=silenced", "/rule")).containsExactly("policy");
    assertThat(console.all("tables", "/open_alerts")).containsExactly("0");

    console.send(orders.event(EventType.ALERT_RAISED, alert));

    assertThat(console.all("alerts?state=silenced", "/rule")).isEmpty();
    assertThat(console.all("alerts", "/rule")).containsExactly("policy");
    assertThat(console.page("/alerts/" + alert.alertId())).contains("policy says so");
  }

  @Test
  void requestsQueueByPriority() {
    TableEvents low = new TableEvents("db.low");
    TableEvents done = new TableEvents("db.done");
    console.send(
        low.request(EventType.MAINTENANCE_REQUESTED, 0.1),
        orders.request(EventType.MAINTENANCE_REQUESTED, 2.5),
        done.request(EventType.MAINTENANCE_REQUESTED, 9),
        done.cured());

    assertThat(console.all("maintenance?limit=1", "/table"))
        .containsExactly("lake.db.orders", "lake.db.low");
    assertThat(console.all("maintenance?table=lake.db.low", "/table"))
        .containsExactly("lake.db.low");
    assertThat(console.all("maintenance?state=closed", "/resolution")).containsExactly("cured");
  }

  @Test
  void afterALossOnlyWhatTheJobDescribesIsOpen() {
    TableEvents mended = new TableEvents("db.mended");
    for (TableEvents table : List.of(orders, mended)) {
      console.send(
          table.created(),
          table.raised("policy", "warning", true),
          table.request(EventType.MAINTENANCE_REQUESTED, 1));
    }

    console.lose(Topic.ALERTS, Topic.MAINTENANCE);
    console.send(
        orders.event(EventType.ALERT_DESCRIBED, orders.alert("policy", "warning", true)),
        orders.request(EventType.MAINTENANCE_DESCRIBED, 1));

    assertThat(console.all("alerts", "/table")).containsExactly("lake.db.orders");
    assertThat(console.all("alerts?state=past", "/table")).containsExactly("lake.db.mended");
    assertThat(console.all("maintenance", "/table")).containsExactly("lake.db.orders");
  }
}
