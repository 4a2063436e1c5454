package dev.bergwatch.console.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.console.ConsoleFixture;
import dev.bergwatch.console.TableEvents;
import dev.bergwatch.console.ingest.IngestStatus;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.TableFailure;
import java.io.IOException;
import java.io.StringReader;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListsTest extends ConsoleFixture {
  private static final String HOSTILE = "=1+1\"'></script><img src=x>&amp;\u202E\0/..\\%2F?#; +";

  private final TableEvents orders = new TableEvents("sales.orders");
  private final TableEvents items = new TableEvents("sales.order_items");
  private final TableEvents clicks = new TableEvents("web.Clicks");

  @BeforeEach
  void createTables() {
    console.send(
        orders.baseline(EventType.TABLE_CREATED, Map.of("owner", "sales")),
        orders.published(5000),
        items.baseline(EventType.TABLE_CREATED, Map.of("owner", "crm")),
        items.after(Duration.ofMinutes(30)).published(100),
        clicks.created(),
        clicks.raised("daily", "critical", true),
        clicks.event(EventType.TABLE_FAILED, new TableFailure("Access is denied")),
        orders.request(EventType.MAINTENANCE_REQUESTED, 1));
  }

  @ParameterizedTest
  @CsvSource({
    "q=+CLICK+, Clicks",
    "q=r_i, order_items",
    "q=%25, ''",
    "q=lake.sales.*s, order_items orders",
    "property=owner&value=crm, order_items",
    "property=owner%3Dsales, orders",
    "value=-, Clicks",
    "value=*&sort=property&order=desc, orders order_items",
    "min-size=1KB, orders",
    "quiet-since=45m, orders Clicks",
    "sort=size, orders order_items Clicks",
    "sort=last-commit, order_items orders Clicks",
    "sort=alerts, Clicks order_items orders",
    "show=failing, Clicks"
  })
  void tablesAreFilteredSortedAndPaged(String query, String expected) {
    assertThat(
            console.all("tables?limit=1&" + query, "/table").stream()
                .map(name -> name.replaceFirst(".*\\.", ""))
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void changesAreFilteredAndPagesShowGapsInPlace() {
    console.send(
        orders.set("a", "1"),
        orders.gap(),
        orders.set("b", "1"),
        orders.after(Duration.ofMinutes(50)).set("a", "2"),
        items.gap());

    assertThat(console.all("changes?limit=1&type=bergwatch.property.changed", "/data/key"))
        .containsExactly("a", "b", "a");
    assertThat(console.all("changes?property=a&since=20m", "/data/new")).containsExactly("2");
    assertThat(console.all("changes?property=a&before=2029-12-31+23:30", "/data/new"))
        .containsExactly("1");
    assertThat(console.all("changes?table=lake.none", "/id")).isEmpty();
    assertThat(console.all("changes?type=alert.raised", "/data/rule")).containsExactly("daily");
    assertThat(console.page("/changes?table=lake.sales.orders&property=a"))
        .containsSubsequence("set a = 2", "Two are gone", "set a = 1")
        .containsOnlyOnce("Two are gone")
        .doesNotContain("set b");
  }

  @Test
  void whatTheConsoleMissedShowsInEverySearchOfThatTimeAndBreaksTheChart() {
    console.send(items.published(200));
    console.now = console.now.plus(Duration.ofDays(20));
    console.lose(Topic.CHANGES);
    console.send(items.after(Duration.ofDays(19)).published(900));

    assertThat(console.page("/changes?property=a&since=2030-01-02&before=2030-01-05"))
        .contains("The console fell behind");
    assertThat(console.page("/")).contains("may be missing. <code>bergwatch history");
    console.now = console.now.plus(Duration.ofDays(8));
    assertThat(console.page("/")).doesNotContain("may be missing. <code>bergwatch history");
    assertThat(console.page("/changes?before=2029-12-01"))
        .doesNotContain("The console fell behind");
    assertThat(console.page("/changes?table=lake.sales.order_items"))
        .containsSubsequence("2030-01-19", "The console fell behind", "2029-12-31");
    assertThat(console.page("/tables/lake.sales.order_items"))
        .containsPattern(
            "Bytes over time[^>]*>(<path class=\"area\"[^>]*></path><path [^>]*></path>){2}");
  }

  @Test
  void aPageOfLargeEventsEndsEarlyAndTheNextGoesOn() {
    console.send(
        IntStream.range(0, 12)
            .mapToObj(key -> orders.set("k" + key, "x".repeat(900_000)))
            .toList());

    assertThat(console.api("changes?type=property.changed").get("items")).hasSize(10);
    assertThat(console.all("changes?type=property.changed", "/data/key"))
        .doesNotHaveDuplicates()
        .hasSize(12);
  }

  @Test
  void aLongHistoryIsExportedWholeAndChartedBySample() {
    console.send(IntStream.rangeClosed(1, 2100).mapToObj(clicks::published).toList());

    assertThat(
            console
                .page("/changes.ndjson?table=lake.web.Clicks&type=snapshot.published")
                .lines()
                .map(EventSchemas::check)
                .map(event -> event.get("id")))
        .doesNotHaveDuplicates()
        .hasSize(2100);
    assertThat(console.page("/tables/lake.web.Clicks"))
        .contains("a sample of its commits", "Bytes over time: 2.1 KiB now");
  }

  @Test
  void aTablesTextStaysTextInPagesLinksAndCsv() throws IOException {
    TableEvents odd = new TableEvents("db.t" + HOSTILE);
    console.send(
        odd.created(),
        odd.set(HOSTILE, HOSTILE),
        odd.by(HOSTILE),
        odd.raised("rule", "info", false),
        odd.request(EventType.MAINTENANCE_REQUESTED, 1));
    String name = console.all("tables?q=img", "/table").get(0);
    String change =
        Pattern.compile("/changes/\\w+\\?version=\\w+")
            .matcher(console.page("/changes?type=property.changed"))
            .results()
            .findFirst()
            .orElseThrow()
            .group();

    for (String path :
        List.of(
            "/",
            "/tables",
            Links.table(name),
            Links.with("/changes", "actor", HOSTILE),
            Links.with("/changes", "table", name),
            change,
            "/alerts",
            "/maintenance")) {
      assertThat(console.page(path))
          .as(path)
          .contains("&lt;img src=x&gt;")
          .doesNotContain("<img", "\u202E", "\0");
    }
    CSVRecord row =
        CSVFormat.RFC4180
            .builder()
            .setHeader()
            .get()
            .parse(new StringReader(console.page(Links.with("/changes.csv", "property", HOSTILE))))
            .getRecords()
            .get(0);
    assertThat(List.of(row.get("property"), row.get("new"))).containsOnly("'" + HOSTILE);
  }

  @ParameterizedTest
  @CsvSource({
    "/tables?sort=colour, 400, 'sort: expected one of'",
    "/tables?cursor=WzFd, 400, 'cursor: it is not one'",
    "/changes?cursor=!, 400, 'cursor: it is not one'",
    "/changes?since=yesterday, 400, 'since: expected a time'",
    "/changes?limit=1001, 400, 'limit: expected'",
    "/tables/lake.none, 404, Search the list of tables",
    "/nowhere, 404, no such page"
  })
  void aMistakeGetsItsCauseAndItsFix(String path, int status, String message) {
    for (String prefix : List.of("", "/api/v1")) {
      HttpResponse<String> response = console.get(prefix + path);
      assertThat(response.statusCode()).isEqualTo(status);
      assertThat(response.body())
          .startsWith(prefix.isEmpty() ? "<!DOCTYPE" : "{")
          .contains(message);
    }
  }

  @Test
  void theLakeSaysHowFreshItIs() {
    assertThat(console.page("/")).contains("No heartbeat from the job yet", "Access is denied");
    console.send(TableEvents.heartbeat(console.now, 3));
    assertThat(console.page("/")).contains("The job is running.");

    console.now = console.now.plus(Duration.ofMinutes(5));
    console.ingest = new IngestStatus(20_000, "Cannot reach Kafka.", null);
    assertThat(console.page("/"))
        .contains("The job is silent", "5m ago", "Cannot reach Kafka.", "20,000 events");

    console.database.close();
    assertThat(console.get("/"))
        .satisfies(response -> assertThat(response.body()).contains("database did not answer"));
  }

  @Test
  void everyAnswerOfTheApiFitsItsOpenApiFile() {
    console.send(TableEvents.heartbeat(console.now, 3));
    JsonNode openApi = console.api("openapi.json");

    assertThat(openApi.get("paths").properties())
        .hasSize(7)
        .allSatisfy(
            path -> {
              JsonNode answer =
                  EventJson.tree(
                      console.page(path.getKey().replace("{table}", "lake.sales.orders")));
              ObjectNode schema =
                  path.getValue()
                      .at("/get/responses/200/content/application~1json/schema")
                      .deepCopy();
              schema.set("components", openApi.get("components").deepCopy());
              // So that a field which the file lacks is a fault too.
              schema.at("/components/schemas").properties().stream()
                  .filter(each -> !each.getKey().equals("Event"))
                  .forEach(
                      each -> ((ObjectNode) each.getValue()).put("additionalProperties", false));
              assertThat(answer.path("items").isArray() && answer.path("items").isEmpty())
                  .isFalse();
              assertThat(
                      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                          .getSchema(schema)
                          .validate(answer))
                  .isEmpty();
            });
  }
}
