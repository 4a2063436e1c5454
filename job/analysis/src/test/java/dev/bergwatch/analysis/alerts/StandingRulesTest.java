package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import dev.bergwatch.model.event.TableFailure;
import dev.bergwatch.model.event.TableRenamed;
import dev.bergwatch.model.event.VersionCompleted;
import java.time.Duration;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandingRulesTest extends LakeTest {
  private static final String OWNED = "policies: {name: owned, property: owner}";
  private static final String FRESH = "freshness: {name: hourly, within: 1h}";

  @Test
  void aPolicyIsCheckedAtDiscoveryRaisedOnceAndResolved() {
    Watched watched = new Watched(lake, orders, Start.LATEST, OWNED);
    List<Alert> raised = watched.poll();
    assertThat(raised)
        .extracting(Alert::message, Alert::standing, Alert::historical)
        .containsExactly(tuple("owner must be set, but is not set", true, false));
    orders.append(1);
    orders.set("owner", " ");
    assertThat(watched.poll()).isEmpty();

    orders.set("owner", "sales");
    assertThat(watched.poll())
        .extracting(Alert::alertId, Alert::after)
        .containsExactly(tuple(raised.get(0).alertId(), "sales"));
    assertThat(watched.last().type()).isEqualTo(EventType.ALERT_RESOLVED);
  }

  /** The id was recorded from release 0.1.0. */
  @Test
  void anAlertThatASignalRaisesKeepsItsId() {
    EventScope scope = new EventScope("id", "lake", "sales.orders", null, null, 0, "version");
    Watched watched = watch("fold-window: 5m");
    watched.accept(scope.event(EventType.TABLE_RECOVERED, new TableFailure("denied")));
    watched.configure(OWNED);
    watched.accept(scope.event(EventType.TABLE_CURRENT, new NoData()));

    assertThat(watched.events)
        .extracting(Event::id)
        .containsExactly("6b4a451a78b7a7d4652b2493f2791d1a");
  }

  @Test
  void aPolicyComparesValuesAsIcebergReadsThem() {
    Watched watched =
        watch(
            """
        built-in: {sensitive-property: false}
        policies: {name: gc, property: gc.enabled, equals: true, default: true}
        """);
    orders.set("gc.enabled", "TRUE");
    assertThat(watched.poll()).isEmpty();
    orders.set("gc.enabled", "false");
    assertThat(watched.poll())
        .extracting(Alert::message, Alert::before, Alert::after)
        .containsExactly(tuple("gc.enabled must be true, but is false", "TRUE", "false"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      history.expire.max-snapshot-age-ms | at-least: 7d              | 604800000 | 604799999
      write.target-file-size-bytes       | at-most: 512MB            | 536870912 | 536870913
      write.target-file-size-bytes       | at-least: 128m            | 134217728 | 7680000
      retention-days                     | at-least: 4w              | 28        | 27
      tier                               | at-least: 1, at-most: 3   | 2.5       | gold
      sla                                | at-most: 90m              | 1h        | 2h
      owner                              | matches: 'team-[a-z]+'    | team-ops  | my-team-ops
      write.data.path                    | matches: '^s3://lake/'    | s3://lake/x | s3://mine/x
      """)
  void aPolicyTakesLimitsAndPatterns(String property, String condition, String good, String bad) {
    orders.set(property, good);
    Watched watched =
        watch(
            "built-in: {sensitive-property: false}\npolicies: {name: p, property: %s, %s}"
                .formatted(property, condition));
    orders.set(property, bad);
    assertThat(watched.poll())
        .extracting(Alert::message)
        .singleElement()
        .asString()
        .startsWith(property + " must ")
        .endsWith(", but is " + bad);
  }

  @Test
  void aPolicyCanForbidAPropertyAndHoldTheFormatVersion() {
    Watched watched =
        watch(
            """
        built-in: {sensitive-property: false, format-upgrade: false}
        policies:
          - {name: no-path, property: write.data.path, absent: true}
          - {name: readable, property: format-version, at-most: 2}
        """);
    orders.set("write.data.path", "/tmp");
    orders.set("format-version", "3");
    assertThat(watched.poll())
        .extracting(Alert::message)
        .containsExactly(
            "write.data.path must not be set, but is /tmp",
            "format-version must be at most 2, but is 3");
  }

  @Test
  void stateWithoutAFormatVersionLearnsItFromTheSource() {
    Watched watched = watch("");
    watched.state.formatVersion = 0;
    watched.configure("policies: {name: modern, property: format-version, at-least: 3}");
    orders.set("comment", "later");
    assertThat(watched.poll()).isEmpty();
    assertThat(watched.currentIn(Duration.ZERO)).extracting(Alert::after).containsExactly("2");
  }

  @Test
  void anOpenAlertFollowsTheTableToItsNewOwner() {
    orders.set("owner", "sales");
    Watched watched =
        new Watched(
            lake,
            orders,
            Start.LATEST,
            "labels: {team: owner}\npolicies: {name: tiered, property: tier}");
    watched.poll();
    orders.set("owner", "finance");
    watched.poll();
    assertThat(watched.events)
        .extracting(Event::type, event -> event.decode().data(Alert.class).labels().get("team"))
        .containsExactly(
            tuple(EventType.ALERT_RAISED, "sales"),
            tuple(EventType.ALERT_RESOLVED, "sales"),
            tuple(EventType.ALERT_RAISED, "finance"));
  }

  @Test
  void whatBeganInHistoryAndStillHoldsIsRaisedForThePresent() {
    Watched watched = new Watched(lake, orders, Start.EARLIEST, OWNED);
    assertThat(watched.poll()).extracting(Alert::historical).containsExactly(true);
    assertThat(watched.currentIn(Duration.ZERO))
        .extracting(Alert::historical)
        .containsExactly(false);
    assertThat(watched.currentIn(Duration.ZERO)).isEmpty();
  }

  @Test
  void aRestartAppliesNewRulesAndResolvesRemovedOnes() {
    Watched watched = watch("");
    watched.configure(OWNED);
    assertThat(watched.currentIn(Duration.ZERO)).extracting(Alert::rule).containsExactly("owned");
    watched.configure("");
    assertThat(watched.currentIn(Duration.ZERO))
        .extracting(Alert::message)
        .containsExactly("The rule no longer applies to the table");
  }

  @Test
  void aRenameMovesAnAlertToTheNewNameAndTheEndResolvesIt() {
    Watched watched = new Watched(lake, orders, Start.LATEST, OWNED);
    watched.poll();
    EventScope renamed =
        new EventScope("id", "lake", "sales.archive", null, null, watched.nowMs + 60_000, "rename");
    watched.accept(
        renamed.event(
            EventType.TABLE_RENAMED, new TableRenamed("sales.orders", true, null, null, null)));
    watched.accept(renamed.event(EventType.TABLE_RELEASED, new NoData()));
    assertThat(watched.events)
        .extracting(Event::type, Event::key)
        .containsExactly(
            tuple(EventType.ALERT_RAISED, "lake.sales.orders"),
                tuple(EventType.ALERT_RESOLVED, "lake.sales.orders"),
            tuple(EventType.ALERT_RAISED, "lake.sales.archive"),
                tuple(EventType.ALERT_RESOLVED, "lake.sales.archive"));
    assertThat(watched.state.worthKeeping()).isFalse();
  }

  @Test
  void onlyNewDataEndsStaleness() {
    List<DataFile> files = orders.append(5);
    Watched watched = watch(FRESH);
    assertThat(watched.currentIn(Duration.ofMinutes(59))).isEmpty();
    assertThat(watched.currentIn(Duration.ofMinutes(61)))
        .extracting(Alert::rule, Alert::causeId)
        .containsExactly(tuple("hourly", null));
    assertThat(watched.currentIn(Duration.ofMinutes(62))).isEmpty();

    orders.compact("eu", files.subList(0, 2));
    orders.delete(files.subList(2, 3));
    orders.append(0);
    orders.appendTo("audit", 1);
    assertThat(watched.poll()).isEmpty();
    orders.table().manageSnapshots().fastForwardBranch("main", "audit").commit();
    assertThat(watched.poll())
        .extracting(Alert::message)
        .containsExactly("Data has reached main again");
  }

  @Test
  void aSilentBaselineCountsFromItsLastData() {
    orders.append(1);
    String committed = EventJson.time(orders.table().currentSnapshot().timestampMillis());
    orders.set("comment", "later");
    assertThat(watch(FRESH).currentIn(Duration.ofHours(2)))
        .extracting(Alert::after)
        .containsExactly(committed);
  }

  @Test
  void anOutageOrABacklogIsNotStaleness() {
    orders.append(1);
    Watched watched = watch(FRESH);
    assertThat(watched.pass(Duration.ofDays(1))).isEmpty();
    EventScope later = new EventScope("id", "lake", "sales.orders", null, null, watched.nowMs, "");
    assertThat(watched.accept(later.event(EventType.TABLE_RECOVERED, new TableFailure("timeout"))))
        .isEmpty();
    assertThat(
            watched.accept(
                later.event(
                    EventType.VERSION_COMPLETED, new VersionCompleted(null, null, false, null))))
        .isEmpty();
  }
}
