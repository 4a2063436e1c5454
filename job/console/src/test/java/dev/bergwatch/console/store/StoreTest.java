package dev.bergwatch.console.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.tail.Replay;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.console.ConsoleFixture;
import dev.bergwatch.console.TableEvents;
import dev.bergwatch.console.query.Growth;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.TableFailure;
import dev.bergwatch.model.policy.Masking;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.SchemaParser;
import org.junit.jupiter.api.Test;

class StoreTest extends ConsoleFixture {
  private final TableEvents orders = new TableEvents("db.orders");

  @Test
  void everySampleTableEndsAsItsHeadHoweverItsEventsAreRepeatedAndBatched() {
    Random random = new Random(1);
    for (SampleTable sample : SampleTable.all()) {
      TableHead head = TableFolder.open(sample.head().toString());
      List<Event> events = new ArrayList<>();
      Replay.run(head, TailSettings.DEFAULT.withStart(Start.EARLIEST), events::add);
      events.removeIf(event -> event.type().internal());
      for (int to = 0; to < events.size(); ) {
        int from = Math.max(0, to - random.nextInt(10));
        to = Math.min(events.size(), to + 1 + random.nextInt(60));
        console.send(events.subList(from, to));
      }

      String name = head.name().key();
      assertThat(Lists.reverse(console.all("changes?limit=70&table=" + name, "/id")))
          .as(name)
          .isEqualTo(
              events.stream().filter(event -> !event.type().fileLevel()).map(Event::id).toList());
      JsonNode table = console.api("tables/" + name);
      assertThat(table.at("/definition/properties"))
          .isEqualTo(
              EventJson.mapper()
                  .valueToTree(Masking.DEFAULT.properties(head.metadata().properties())));
      assertThat(SchemaParser.fromJson(table.at("/definition/schema")).asStruct())
          .isEqualTo(head.metadata().schema().asStruct());
      assertThat(EventJson.mapper().convertValue(table, TableSize.class))
          .as(name)
          .isEqualTo(TableSize.of(head.metadata().currentSnapshot()));
      assertThat(console.page("/tables/" + name)).contains("Growth");
    }
  }

  @Test
  void aBatchThatAnotherConsoleHasStoredIsRefusedWhole() {
    long batch = console.store.progress().batch();
    Position position = new Position("changes", 0, "id", 1);
    console.store.write(
        batch,
        console.store.parse(null, List.of(console.received(orders.created()))),
        List.of(position));

    boolean stored =
        console.store.write(
            batch,
            console.store.parse(null, List.of(console.received(orders.set("a", "b")))),
            List.of(new Position("changes", 0, "id", 2)));

    assertThat(stored).isFalse();
    assertThat(console.store.progress().positions()).containsExactly(position);
    assertThat(console.all("changes", "/type")).containsExactly("bergwatch.table.created");
  }

  @Test
  void historyFollowsRenamesAndOutlivesADrop() {
    console.send(orders.created(), orders.set("a", "1"), orders.renamed("db.middle"));
    console.send(orders.renamed("db.last"), orders.set("b", "2"), orders.dropped());

    assertThat(console.all("tables", "/table")).isEmpty();
    assertThat(console.all("tables?show=gone", "/table")).containsExactly("lake.db.last");
    for (String name : List.of("lake.db.orders", "lake.db.middle", "lake.db.last")) {
      assertThat(console.all("changes?type=property.changed&table=" + name, "/data/key"))
          .containsExactly("b", "a");
      assertThat(console.page("/tables/" + name)).contains("was dropped", "set a = 1");
    }
  }

  @Test
  void tablesThatShareANameOrAUuidStayApart() {
    TableEvents rebuilt = new TableEvents("db.tmp");
    console.send(
        orders.created(), orders.set("old", "1"), rebuilt.created(), rebuilt.set("new", "1"));
    console.send(orders.renamed("db.backup"), rebuilt.renamed("db.orders"));
    TableEvents registered =
        new TableEvents("db.copy", console.api("tables/lake.db.orders").get("table_uuid").asText());
    console.send(registered.created(), registered.set("copy", "1"));

    assertThat(List.of("backup", "orders", "copy"))
        .map(
            name ->
                console
                    .api("tables/lake.db." + name)
                    .at("/definition/properties")
                    .fieldNames()
                    .next())
        .containsExactly("old", "new", "copy");
    assertThat(console.all("changes?type=property.changed&table=lake.db.orders", "/data/key"))
        .containsExactlyInAnyOrder("old", "new");
    assertThat(console.page("/tables/lake.db.orders"))
        .contains("Other tables have had this name", "lake.db.backup");
  }

  @Test
  void eventsThatOvertakeARenameEndUpWithItsTable() {
    console.send(orders.created());
    Event renamed = orders.renamed("db.sales");
    console.send(
        orders.raised("policy", "warning", true),
        orders.request(EventType.MAINTENANCE_REQUESTED, 1));

    console.send(renamed, orders.set("owner", "me"));

    assertThat(console.api("tables?show=all").get("items"))
        .singleElement()
        .satisfies(
            table ->
                assertThat(table.toString())
                    .contains("\"open_alerts\":1", "\"property_value\":\"me\""));
    assertThat(console.all("maintenance?table=lake.db.orders", "/table"))
        .containsExactly("lake.db.sales");
  }

  @Test
  void aNewTableThatCannotBeReadIsNotTheNamesFormerHolder() {
    console.send(orders.created(), orders.renamed("db.old"));

    console.send(
        new TableEvents("db.orders", null)
            .event(EventType.TABLE_FAILED, new TableFailure("Denied")));

    assertThat(console.all("tables?show=failing", "/table")).containsExactly("lake.db.orders");
  }

  @Test
  void aRepeatIsKnownEvenIfItsTimeAndItsFolderDiffer() {
    Received first = console.received(orders.set("a", "1"));
    String again =
        first.json().replace("2029-12-31T23", "2029-12-31T22").replace("s3://", "s3a://");
    console.write(List.of(first));

    console.write(List.of(new Received(Topic.CHANGES, first.key(), again, first.sentMs())));

    assertThat(console.all("changes", "/id")).hasSize(1);
  }

  @Test
  void aTableWithoutAUuidIsANewOneAfterADrop() {
    TableEvents first = new TableEvents("db.v1", null);
    console.send(first.created(), first.set("a", "1"), first.dropped());
    console.send(first.after(Duration.ofMinutes(1)).created());

    assertThat(console.all("tables?show=all", "/state")).containsExactly("dropped", "live");
  }

  @Test
  void anAuthorReachesTheEventsOfItsVersionInAnyOrder() {
    console.send(orders.created(), orders.set("before", "1"));
    console.send(orders.by("ann"));
    console.send(orders.set("together", "1"), orders.by("ann"));
    Event after = orders.set("after", "1");
    console.send(orders.by("ann"));
    console.send(after, orders.set("nobody", "1"));

    assertThat(console.all("changes?actor=ann&type=property.changed", "/data/key"))
        .containsExactly("after", "together", "before");
  }

  @Test
  void aWrongClockNeitherReordersATableNorPinsItToTheTop() {
    TableEvents other = new TableEvents("db.other");
    console.send(orders.created(), orders.set("first", "1"));
    console.send(orders.after(Duration.ofDays(-9000)).set("second", "1"));
    console.send(orders.after(Duration.ofDays(20_000)).set("third", "1"));
    console.now = console.now.plusSeconds(10);
    console.send(other.after(Duration.ofSeconds(3605)).set("fourth", "1"));

    assertThat(console.all("changes?type=property.changed", "/data/key"))
        .containsExactly("fourth", "third", "second", "first");
  }

  @Test
  void aSecretThatTheJobSentUnmaskedIsNotStored() {
    Event change = orders.set("db.password", "hunter2");
    Alert alert =
        new Alert(
            "mine",
            "info",
            "set to hunter2",
            "a".repeat(32),
            "db.password",
            false,
            change.id(),
            change.type().wireName(),
            null,
            "hunter2",
            1,
            false,
            null,
            null,
            null);
    console.send(
        orders.baseline(EventType.TABLE_CREATED, Map.of("api.token", "hunter2")),
        change,
        orders.event(EventType.ALERT_RAISED, alert));

    for (String column :
        List.of(
            "json FROM events",
            "json FROM definitions",
            "value FROM properties",
            "json FROM alerts")) {
      List<String> stored =
          console.database.read(
              handle -> handle.select("SELECT " + column).mapTo(String.class).list());
      assertThat(stored)
          .isNotEmpty()
          .allSatisfy(text -> assertThat(text).contains("***").doesNotContain("hunter2"));
    }
  }

  @Test
  void recordsThatAreNoEventsAreCountedAndStopNothing() {
    String later = orders.set("a", "1").toString().replace("property.changed", "view.created");
    console.write(
        Stream.of("", "not json", "[]", "{\"type\":\"bergwatch.heartbeat\"}", later + "}", later)
            .map(json -> new Received(Topic.CHANGES, "", json, 0))
            .toList());

    assertThat(console.api("status").at("/lake/skipped_records").asInt()).isEqualTo(5);
    assertThat(console.all("changes", "/type")).containsExactly("bergwatch.view.created");
    assertThat(console.page("/changes")).contains("view created");
  }

  @Test
  void eventsWithTheWrongDataBreakNoPage() {
    console.send(orders.created());
    String envelope =
        """
        {"id":"%s","source":"/bergwatch/lake","type":"%s","subject":"db.orders","time":"2029-12-31T23:59:00Z","data":%s}""";
    List<String> fields =
        List.of(
            "schema",
            "properties",
            "summary",
            "branches",
            "columns",
            "silences",
            "failing",
            "reasons",
            "new",
            "action",
            "changes");
    for (String value : List.of("null", "7", "[null]", "{\"a\":[]}")) {
      String data =
          fields.stream()
              .map(field -> "\"" + field + "\":" + value)
              .collect(Collectors.joining(",", "{", "}"));
      console.write(
          Stream.of(EventType.values())
              .map(
                  type ->
                      new Received(
                          Topic.CHANGES,
                          "",
                          envelope.formatted(Fingerprint.of(type, value), type.wireName(), data),
                          console.now.toEpochMilli()))
              .toList());

      assertThat(
              List.of(
                  "/",
                  "/tables",
                  "/tables/lake.db.orders",
                  "/changes?routine=true",
                  "/changes.csv",
                  "/alerts",
                  "/maintenance",
                  "/api/v1/status"))
          .allSatisfy(path -> assertThat(console.page(path)).isNotEmpty());
    }
  }

  @Test
  void retentionCountsFromStoringAndSparesWhatIsStillTrue() {
    TableEvents gone = new TableEvents("db.gone");
    console.send(
        orders.after(Duration.ofDays(-3000)).created(),
        orders.published(1),
        orders.raised("policy", "warning", true),
        orders.raised("once", "info", false),
        gone.created(),
        gone.dropped());
    console.now = console.now.plus(Duration.ofDays(399));
    console.store.closeOldAlerts();
    console.store.expire(console.settings.retention());
    assertThat(console.all("changes", "/id")).hasSize(4);
    console.send(orders.set("recent", "1"));

    console.now = console.now.plus(Duration.ofDays(3));
    assertThat(console.store.expire(console.settings.retention())).isFalse();

    assertThat(console.all("changes", "/data/key")).containsExactly("recent");
    assertThat(console.all("tables?show=all", "/table")).containsExactly("lake.db.orders");
    assertThat(console.all("alerts", "/rule")).containsExactly("policy");
    assertThat(console.all("alerts?state=past", "/rule")).isEmpty();
    assertThat(console.database.read(handle -> Growth.of(handle, 1)).moves()).isEmpty();
  }
}
