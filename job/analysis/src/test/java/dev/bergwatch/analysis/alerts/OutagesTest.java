package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.CommandTaken;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Heartbeat;
import dev.bergwatch.model.event.TableFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutagesTest {
  private final List<Event> alerts = new ArrayList<>();
  private AlertSettings settings = Section.read("", AlertSettings::read);
  private Outages outages = new Outages(settings, List.of());
  private long nowMs = 1_000_000;

  @Test
  void aHiccupRaisesNothing() {
    fail(1);
    pass(20);
    recover(1);
    assertThat(pass(60)).isEmpty();
    assertThat(outages.troubles()).isEmpty();
  }

  @Test
  void aTablesAlertIsDescribedWithItsFailureAndAnOutageWithTheCommand() {
    fail(1);
    pass(40);
    heartbeat(true);
    pass(40);

    send(1, EventType.FAILURE_DESCRIBED, new TableFailure("denied"));
    send(2, EventType.FAILURE_DESCRIBED, new TableFailure("denied"));
    send(-1, EventType.COMMAND_TAKEN, new CommandTaken("other", null, null, false));
    send(-1, EventType.COMMAND_TAKEN, new CommandTaken("describe", null, null, true));

    assertThat(pass(1))
        .containsExactly(
            "described lake.t1: The table cannot be read: denied",
            "described lake.*: The catalog cannot be listed: refused");
  }

  @Test
  void oneTableIsRaisedOnceAndResolved() {
    fail(1);
    assertThat(pass(100)).containsExactly("raised lake.t1: The table cannot be read: denied");
    recover(1);
    assertThat(pass(1)).containsExactly("resolved lake.t1: The table can be read again");
  }

  @Test
  void aCatalogsOutageIsOneAlertAndWhatOutlastsItGetsItsOwn() {
    IntStream.range(0, 40).forEach(this::fail);
    assertThat(pass(35))
        .containsExactly("raised lake.*: 40 tables cannot be read, among them lake.t0: denied");
    IntStream.range(40, 60).forEach(this::fail);
    heartbeat(true);
    assertThat(pass(700)).isEmpty();
    fail(60);
    assertThat(pass(40)).isEmpty();

    IntStream.range(0, 60).forEach(this::recover);
    heartbeat(false);
    assertThat(pass(35))
        .containsExactly(
            "resolved lake.*: The catalog can be read again",
            "raised lake.t60: The table cannot be read: denied");
  }

  @Test
  void aCatalogThatCannotBeListedIsAnOutageHoweverFewItsTables() {
    fail(1);
    pass(10);
    heartbeat(true);
    assertThat(pass(60)).containsExactly("raised lake.*: The catalog cannot be listed: refused");
  }

  @Test
  void tablesThatStayBrokenDoNotHideLaterTrouble() {
    IntStream.range(0, 5).forEach(this::fail);
    assertThat(pass(700)).hasSize(1);
    fail(9);
    assertThat(pass(40)).containsExactly("raised lake.t9: The table cannot be read: denied");
    heartbeat(true);
    assertThat(pass(40)).containsExactly("raised lake.*: The catalog cannot be listed: refused");
  }

  @Test
  void anOutageIsCriticalAndOneTablesTroubleGoesToItsOwner() {
    settings = Section.read("labels: owner", AlertSettings::read);
    restore();
    send(1, EventType.TABLE_FAILED, new TableFailure("denied", Map.of("owner", "sales")));
    outages.review(nowMs + 30_000, alerts::add);
    heartbeat(true);
    outages.review(nowMs + 30_000, alerts::add);
    assertThat(alerts)
        .map(alert -> alert.decode().data(Alert.class))
        .extracting(Alert::severity, Alert::labels)
        .containsExactly(tuple("warning", Map.of("owner", "sales")), tuple("critical", null));
  }

  @Test
  void theWatchdogFiresOnlyWhileEveryReaderIsHeardAndSomethingIsWatched() {
    settings = Section.read("watchdog: true", AlertSettings::read);
    restore();
    List<Heartbeat.Trouble> refused = List.of(new Heartbeat.Trouble("lake", "refused"));
    assertThat(round(List.of(1, 0), 5, List.of()))
        .containsExactly("raised *.*: bergwatch is well. This alert is sent for as long as it is");
    assertThat(round(List.of(0), 5, List.of())).as("a reader is silent").isEmpty();
    assertThat(round(List.of(1, 0), 0, List.of())).as("nothing is watched").isEmpty();
    assertThat(round(List.of(1, 0), 5, refused)).as("a catalog fails").isEmpty();
    assertThat(round(List.of(1, 0), 5, List.of())).hasSize(1);
  }

  private List<String> round(List<Integer> readers, int tables, List<Heartbeat.Trouble> catalogs) {
    readers.forEach(
        reader ->
            send(
                -1,
                EventType.HEARTBEAT,
                new Heartbeat(reader, 2, 1000, tables, 0, 0, List.of(), List.of(), catalogs)));
    return pass(3);
  }

  @Test
  void switchingTheRuleOffResolvesItsAlerts() {
    fail(1);
    pass(40);
    settings = Section.read("built-in: {table-failing: false}", AlertSettings::read);
    restore();
    fail(2);
    assertThat(pass(40)).containsExactly("resolved lake.t1: The rule no longer applies");
  }

  /** The id was recorded from release 0.1.0. */
  @Test
  void aResolutionByTheClockKeepsItsId() {
    fail(1);
    pass(40);
    settings = Section.read("built-in: {table-failing: false}", AlertSettings::read);
    restore();
    outages.review(nowMs, alerts::add);

    assertThat(alerts).extracting(Event::id).containsExactly("a624a9ac9ac8abf34fa34a5e8d2db8df");
  }

  private void fail(int table) {
    send(table, EventType.TABLE_FAILED, new TableFailure("denied"));
  }

  private void recover(int table) {
    send(table, EventType.TABLE_RECOVERED, new TableFailure("denied"));
  }

  private void heartbeat(boolean failing) {
    List<Heartbeat.Trouble> catalogs =
        failing ? List.of(new Heartbeat.Trouble("lake", "refused")) : List.of();
    send(
        -1,
        EventType.HEARTBEAT,
        new Heartbeat(0, 1, 1000, 0, 0, 0, List.of(), List.of(), catalogs));
  }

  private void send(int table, EventType type, EventData data) {
    outages.accept(
        new EventScope("id" + table, "lake", "t" + table, null, null, nowMs, "" + nowMs)
            .event(type, data),
        nowMs,
        alerts::add);
  }

  /** What has been said by the end of so many seconds, after which the state is restored. */
  private List<String> pass(int seconds) {
    for (int second = 0; second < seconds; second++) {
      nowMs += 1000;
      outages.review(nowMs, alerts::add);
    }
    restore();
    List<String> said =
        alerts.stream()
            .map(EventSchemas::check)
            .map(
                alert ->
                    "%s %s: %s"
                        .formatted(
                            alert.type().shortName().replace("alert.", ""),
                            alert.key(),
                            alert.decode().data(Alert.class).message()))
            .toList();
    alerts.clear();
    return said;
  }

  private void restore() {
    List<CatalogTrouble> restored = new ArrayList<>();
    try {
      for (CatalogTrouble trouble : outages.troubles()) {
        restored.add(StateFormats.CATALOG.decode(1, StateFormats.CATALOG.encode(trouble)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    outages = new Outages(settings, restored);
  }
}
