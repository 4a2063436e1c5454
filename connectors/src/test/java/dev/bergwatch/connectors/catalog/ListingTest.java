package dev.bergwatch.connectors.catalog;

import static dev.bergwatch.connectors.catalog.Clients.ORDERS;
import static dev.bergwatch.connectors.catalog.Clients.assertThatFailureOf;
import static dev.bergwatch.connectors.catalog.Clients.found;
import static dev.bergwatch.connectors.catalog.Clients.name;
import static dev.bergwatch.connectors.testing.RestServer.LISTINGS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.connectors.testing.Answer;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.connectors.testing.Traffic;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.TableFilter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Catalogs that will not list a level, never finish listing, or list odd names. */
class ListingTest {
  private static final String ROOT = "^GET /v1/namespaces\\?(?!.*parent=)";
  private static final TableName RETURNS = name("sales.eu.returns");

  @TempDir Path folder;
  private RestServer rest;
  private CatalogClient client;

  @BeforeEach
  void start() {
    rest = new RestServer(folder);
    rest.lake().create("sales.orders");
    rest.lake().create("sales.eu.returns");
    client = Clients.open(rest.lake().properties());
  }

  @AfterEach
  void stop() {
    client.close();
    rest.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 403, 404})
  void aRootThatCannotBeListedHidesNoNamespaceThatIsNamed(int status) {
    rest.traffic().fail(ROOT, status);

    Listing listing = client.list(including("lake.sales.*", "lake.absent.*", "other.*"));

    assertThat(listing.tables()).containsExactlyInAnyOrder(ORDERS, RETURNS);
    assertThat(listing.blindSpots()).isEmpty();
  }

  @Test
  void whatIsNotNamedStaysABlindSpot() {
    rest.traffic().fail(ROOT, 403);

    Listing listing = client.list(including("*.sales.*", "lake.hr_*"));

    assertThat(listing.tables()).containsExactlyInAnyOrder(ORDERS, RETURNS);
    assertThat(listing.blindSpots())
        .extracting(Listing.BlindSpot::describe)
        .containsExactly("the top level");
    assertThat(listing.lacks(name("hr_eu.people"))).isFalse();
    assertThat(listing.lacks(name("sales.gone"))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 404})
  void aCatalogThatAnswersNothingFails(int status) {
    rest.traffic().fail("/namespaces", status);
    assertThatFailureOf(() -> client.list(including("lake.sales.*", "lake.sales.orders")))
        .contains("HTTP " + status);
  }

  @Test
  void aParentsTablesDoNotHideItsChildren() {
    rest.traffic().fail("/namespaces/sales/tables", 400);

    Listing all = client.list(TableFilter.ALL);

    assertThat(all.tables()).containsExactly(RETURNS);
    assertThat(all.lacks(ORDERS)).isFalse();
    assertThat(all.lacks(name("sales.eu.gone"))).isTrue();
    assertThat(client.list(including("lake.sales.eu.*")).blindSpots()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 403, 501})
  void aParentsChildrenDoNotHideOneThatIsNamed(int status) {
    rest.traffic().fail("parent=", status);
    assertThat(client.list(including("lake.sales.eu.ret*")).tables()).contains(RETURNS);
  }

  @Test
  void aTableThatIsNamedInFullNeedsNoListing() {
    TableName dotted = new TableName("lake", List.of("sales", "v1.2"));
    rest.lake().catalog().createTable(dotted.identifier(), TestTable.SCHEMA);
    rest.traffic().fail(LISTINGS, 403);
    TableFilter filter = including("lake.sales.orders", "lake.sales.v1.2", "lake.sales.gone");

    Listing listing = client.list(filter);

    assertThat(listing.tables()).containsExactlyInAnyOrder(ORDERS, dotted);
    assertThat(listing.lacks(name("sales.gone"))).isTrue();

    client.list(filter);
    assertThat(rest.traffic().statuses("/tables/orders")).containsExactly(200, 304);

    rest.traffic().fail("/tables/orders", 403);
    assertThat(client.list(filter).lacks(ORDERS)).isFalse();
  }

  @Test
  void theOnlyNamedTableMayBeDropped() {
    rest.traffic().fail(LISTINGS, 403);
    rest.lake().drop("sales.orders");
    assertThat(client.list(including("lake.sales.orders")).lacks(ORDERS)).isTrue();
  }

  @Test
  void aListingThatNeverEndsGivesItsNamesAndProvesNoAbsence() {
    Map<String, Object> orders = Map.of("namespace", List.of("sales"), "name", "orders");
    rest.answer(
        ROOT,
        request ->
            Answer.ok(Map.of("namespaces", List.of(List.of("sales")), "next-page-token", "again")));
    rest.answer(
        "/sales/tables",
        request -> Answer.ok(Map.of("identifiers", List.of(orders), "next-page-token", "again")));

    Listing listing = client.list(TableFilter.ALL);

    assertThat(listing.tables()).containsExactlyInAnyOrder(ORDERS, RETURNS);
    assertThat(listing.lacks(name("sales.unseen"))).isFalse();
    assertThat(listing.blindSpots())
        .hasSize(2)
        .allMatch(spot -> spot.cause().contains("keeps offering a next page"));
  }

  @Test
  void retryAfterDoesNotHoldARequestPastItsDeadline() {
    client.poll(ORDERS, null);
    rest.answer("/tables/", request -> new Answer(429, "", Map.of("Retry-After", "3600")));
    try (CatalogClient impatient =
        Clients.open(
            rest.lake().properties(),
            "rest.client.connection-timeout-ms",
            "500",
            "rest.client.socket-timeout-ms",
            "500")) {
      assertThatFailureOf(() -> impatient.poll(ORDERS, null)).contains("timed out", "Retry-After");
    }
  }

  @Test
  void anInterruptEndsAListingThatHangs() {
    try (Traffic.Fault hang = rest.traffic().hang("/sales/tables")) {
      FutureTask<Listing> listing = new FutureTask<>(() -> client.list(TableFilter.ALL));
      Thread thread = new Thread(listing);
      thread.start();
      await().until(() -> hang.hits() == 1);

      thread.interrupt();

      await().until(listing::isDone);
      assertThat(catchThrowable(listing::get)).hasCauseInstanceOf(CancellationException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "400, InvalidInputException, Input table is not an iceberg table: orders (type=null)",
    "400, NoSuchIcebergTableException, Wrong type",
    "500, RuntimeException, sales.orders is not an Iceberg table",
    "400, BadRequestException, sales.orders is a view"
  })
  void aNameThatIsNoIcebergTableIsMissing(int status, String type, String message) {
    rest.answer("/tables/orders", request -> Answer.error(status, type, message));
    assertThat(client.poll(ORDERS, null)).isEqualTo(new Poll.Missing());
  }

  @Test
  void anyOtherBadRequestIsAFailure() {
    rest.answer("/tables/", request -> Answer.error(400, "BadRequestException", "No warehouse"));
    assertThatFailureOf(() -> client.poll(ORDERS, null)).contains("No warehouse");
  }

  @Test
  void aMissingNameThatIsAlsoAMetadataTablesCostsOneRequest() {
    assertThat(client.poll(name("sales.files"), null)).isEqualTo(new Poll.Missing());
    assertThat(rest.traffic().count("/namespaces/")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"a b, a%20b", "a+b, a%2Bb", "a/b, a%2Fb", "5%20, 5%2520", "né?#, n%C3%A9%3F%23"})
  void aNameIsEncodedAsAPathSegment(String text, String encoded) {
    String uuid = rest.lake().create(text + "." + text).uuid();
    TableName table = new TableName("lake", List.of(text, text));

    assertThat(client.list(TableFilter.ALL).tables()).contains(table);
    assertThat(found(client.poll(table, null)).head().uuid()).isEqualTo(uuid);
    assertThat(rest.traffic().count("/namespaces/" + encoded + "/tables/" + encoded + "\\?"))
        .isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc", "hadoop"})
  void oddNamesWorkInOtherCatalogsToo(String type) {
    Path home = folder.resolve(type);
    try (Lake lake = type.equals("jdbc") ? Lake.jdbc(home) : Lake.hadoop(home);
        CatalogClient other = Clients.open(lake.properties())) {
      lake.create("my db.plain");
      for (String text : List.of("a b", "a+b", "5%20", "100%", "v1.2")) {
        TableIdentifier id = TableIdentifier.of("my db", text);
        String uuid = lake.catalog().createTable(id, TestTable.SCHEMA).uuid().toString();

        assertThat(other.list(TableFilter.ALL).tables()).contains(TableName.of("lake", id));
        assertThat(other.load(id).uuid()).isEqualTo(uuid);
      }
    }
  }

  private static TableFilter including(String... globs) {
    return new TableFilter(Glob.all(List.of(globs)), List.of());
  }
}
