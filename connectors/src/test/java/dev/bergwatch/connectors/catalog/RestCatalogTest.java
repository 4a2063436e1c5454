package dev.bergwatch.connectors.catalog;

import static dev.bergwatch.connectors.catalog.Clients.ORDERS;
import static dev.bergwatch.connectors.catalog.Clients.assertThatFailureOf;
import static dev.bergwatch.connectors.catalog.Clients.found;
import static dev.bergwatch.connectors.catalog.Clients.name;
import static dev.bergwatch.connectors.testing.RestServer.LOADS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.connectors.testing.Traffic;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.policy.Glob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestCatalogTest {
  @TempDir Path folder;
  private RestServer rest;
  private TestTable orders;
  private CatalogClient client;

  @BeforeEach
  void start() {
    rest = new RestServer(folder);
    orders = rest.lake().create("sales.orders");
    client = Clients.open(rest.lake().properties());
  }

  @AfterEach
  void stop() {
    client.close();
    rest.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ETag", "etag"})
  void anIdlePollIsOneRequestAnswered304(String spelling) {
    rest.tables().etagHeader(spelling);
    String token = found(client.poll(ORDERS, null)).token();
    rest.traffic().reset();

    assertThat(client.poll(ORDERS, token)).isEqualTo(new Poll.Unchanged());
    orders.append(1);
    assertThat(found(client.poll(ORDERS, token)).head().version().ref().location())
        .isEqualTo(orders.metadataFile());
    assertThat(rest.traffic().statuses("")).containsExactly(304, 200);
  }

  @Test
  void aServerWithoutEtagsOrLocationsStillShowsChanges() {
    rest.tables().etagHeader("X-Unknown");
    rest.tables().edit(response -> response.remove("metadata-location"));
    Poll.Found first = found(client.poll(ORDERS, null));
    VersionRef version = first.head().version().ref();

    assertThat(found(client.poll(ORDERS, first.token())).head().version().ref()).isEqualTo(version);
    orders.set("a", "b");
    assertThat(found(client.poll(ORDERS, first.token())).head().version().ref().identity())
        .isNotEqualTo(version.identity());
  }

  @Test
  void asksForAllSnapshotsWhateverTheSettingsSay() {
    try (CatalogClient refsOnly =
        Clients.open(rest.lake().properties(), "snapshot-loading-mode", "refs")) {
      refsOnly.poll(ORDERS, null);
    }
    assertThat(rest.traffic().requests(LOADS))
        .singleElement()
        .satisfies(request -> assertThat(request.line()).endsWith("snapshots=all"));
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 429})
  void anErrorIsNeitherNoChangeNorADropAndNamesItsStatus(int status) {
    String token = found(client.poll(ORDERS, null)).token();
    try (Traffic.Fault outage = rest.traffic().fail(LOADS, status)) {
      assertThatFailureOf(() -> client.poll(ORDERS, token)).contains("HTTP " + status);
      assertThat(outage.hits())
          .as("requests, since the caller does the backing off")
          .isBetween(1, 2);
    }
    assertThat(client.poll(ORDERS, token)).isEqualTo(new Poll.Unchanged());
  }

  @Test
  void aHungRequestTimesOutAndHoldsUpNoOtherTable() {
    rest.lake().create("sales.returns");
    client.poll(ORDERS, null);
    try (CatalogClient impatient =
            Clients.open(rest.lake().properties(), "rest.client.socket-timeout-ms", "200");
        Traffic.Fault hang = rest.traffic().hang("tables/orders")) {
      CompletableFuture<Poll> hung = CompletableFuture.supplyAsync(() -> client.poll(ORDERS, null));
      await().until(() -> hang.hits() == 1);

      found(client.poll(name("sales.returns"), null));
      assertThat(hung).isNotDone();
      assertThatFailureOf(() -> impatient.poll(ORDERS, null)).contains("timed out");
    }
  }

  @Test
  void aCatalogThatIsDownAtFirstIsUsedOnceItIsUp() {
    try (Traffic.Fault down = rest.traffic().fail("/v1/config", 502)) {
      assertThatFailureOf(() -> client.list(prefix -> true)).contains("502");
    }
    assertThat(client.list(prefix -> true).tables()).containsExactly(ORDERS);
  }

  @Test
  void listsNestedNamespacesAcrossPagesWithoutViews() {
    List<String> more =
        List.of("sales.a", "sales.b", "sales.eu.c", "sales.eu.north.d", "hr.e", "ops.f");
    more.forEach(rest.lake()::create);
    rest.lake().createView("sales.summary");
    rest.pageListings(2);

    Listing listing = client.list(prefix -> true);

    assertThat(listing.tables()).extracting(TableName::subject).containsAll(more).hasSize(7);
    assertThat(listing.blindSpots()).isEmpty();
    assertThat(rest.traffic().count("pageToken=2")).isEqualTo(2);
    assertThat(client.poll(name("sales.summary"), null)).isEqualTo(new Poll.Missing());
  }

  @Test
  void namespacesThatCannotMatchAreNotListed() {
    rest.lake().create("hr.people");
    assertThat(client.list(new Glob("lake.sales.*")::mayMatchUnder).tables())
        .containsExactly(ORDERS);
    assertThat(rest.traffic().count("hr")).isZero();
  }

  @Test
  void aForbiddenNamespaceProvesNothingAboutItsTablesAndCostsNoOthers() {
    rest.lake().create("hr.people");
    rest.forbid("hr");

    Listing listing = client.list(prefix -> true);

    assertThat(listing.tables()).containsExactly(ORDERS);
    assertThat(listing.blindSpots())
        .singleElement()
        .satisfies(spot -> assertThat(spot.cause()).contains("May not list hr"));
    assertThat(listing.lacks(name("hr.people"))).isFalse();
    assertThat(listing.lacks(name("hr.eu.people"))).isFalse();
    assertThat(listing.lacks(name("sales.gone"))).isTrue();
  }

  @Test
  void neitherAFailedPageNorABare404MakesATableAbsent() {
    rest.lake().create("sales.returns");
    rest.pageListings(1);
    rest.traffic().fail("tables.*pageToken=1", 404);
    assertThat(client.list(prefix -> true).lacks(name("sales.returns"))).isFalse();
  }

  @Test
  void signsInAgainWithARotatedSecretAndNeverShowsIt() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "reader:canary-one\n");
    rest.requireOAuth("reader:canary-one");
    try (CatalogClient signedIn =
        Clients.open(rest.lake().properties(), "credential", "${file:" + secret + "}")) {
      found(signedIn.poll(ORDERS, null));

      rest.revokeTokens();
      await().ignoreExceptions().untilAsserted(() -> found(signedIn.poll(ORDERS, null)));

      rest.requireOAuth("reader:canary-two");
      rest.revokeTokens();
      assertThatFailureOf(() -> signedIn.poll(ORDERS, null))
          .contains("HTTP 401")
          .doesNotContain("canary");

      Files.writeString(secret, "reader:canary-two\n");
      await().ignoreExceptions().untilAsserted(() -> found(signedIn.poll(ORDERS, null)));
    }
  }

  @Test
  void aResponseThatCannotBeParsedDoesNotLeakTheTablesSecrets() {
    orders.set("db.password", "canary-three");
    rest.tables()
        .edit(
            response ->
                response
                    .withObject("/metadata")
                    .set(
                        "properties",
                        JsonNodeFactory.instance
                            .arrayNode()
                            .add(response.at("/metadata/properties"))));
    assertThatFailureOf(() -> client.poll(ORDERS, null))
        .contains("not valid table metadata")
        .doesNotContain("canary");
  }

  @Test
  void metadataThatOnlyJavaRefusesIsRead() {
    orders.append(1);
    rest.tables()
        .edit(
            response ->
                ((ObjectNode) response.at("/metadata/snapshots/0")).putNull("parent-snapshot-id"));
    TableHead head = found(client.poll(ORDERS, null)).head();
    assertThat(head.metadata().currentSnapshot().snapshotId()).isEqualTo(orders.snapshotId());
    assertThat(head.version().log()).hasSize(1);
  }

  @Test
  void formatVersion4IsRefusedByName() {
    rest.lake().create("sales.future", Map.of("format-version", "4"));
    assertThatFailureOf(() -> client.poll(name("sales.future"), null))
        .contains("format version 4", "1 to 3");
  }
}
