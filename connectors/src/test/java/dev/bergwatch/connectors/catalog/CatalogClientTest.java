package dev.bergwatch.connectors.catalog;

import static dev.bergwatch.connectors.catalog.Clients.ORDERS;
import static dev.bergwatch.connectors.catalog.Clients.assertThatFailureOf;
import static dev.bergwatch.connectors.catalog.Clients.found;
import static dev.bergwatch.connectors.catalog.Clients.name;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.connectors.testing.Traffic;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.InstantiationUtil;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.CatalogLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JDBC and Hadoop catalogs, and what all kinds share. */
class CatalogClientTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"jdbc", "hadoop"})
  void listsPollsAndNoticesADropAndAReCreation(String type) {
    try (Lake lake = type.equals("jdbc") ? Lake.jdbc(folder) : Lake.hadoop(folder);
        CatalogClient client = Clients.open(lake.properties())) {
      TestTable orders = lake.create("sales.orders");
      lake.create("sales.eu.returns");
      assertThat(client.list(prefix -> true).tables())
          .containsExactlyInAnyOrder(ORDERS, name("sales.eu.returns"));

      String token = found(client.poll(ORDERS, null)).token();
      assertThat(client.poll(ORDERS, token)).isEqualTo(new Poll.Unchanged());
      orders.append(1);
      Poll.Found appended = found(client.poll(ORDERS, token));
      assertThat(appended.head().metadata().currentSnapshot().snapshotId())
          .isEqualTo(orders.snapshotId());
      assertThat(client.poll(name("sales.orders.files"), null)).isEqualTo(new Poll.Missing());

      lake.drop("sales.orders");
      assertThat(client.poll(ORDERS, appended.token())).isEqualTo(new Poll.Missing());
      TestTable again = lake.create("sales.orders");
      again.append(1);
      assertThat(found(client.poll(ORDERS, appended.token())).head().uuid())
          .isEqualTo(again.uuid())
          .isNotEqualTo(orders.uuid());
    }
  }

  @Test
  void anIdleJdbcPollTouchesNoStorage() {
    S3Server s3 = S3Server.shared();
    try (Lake lake = Lake.jdbc(folder, s3);
        CatalogClient client = Clients.open(lake.properties())) {
      lake.create("sales.orders");
      String token = found(client.poll(ORDERS, null)).token();
      assertThat(client.poll(ORDERS, token)).isEqualTo(new Poll.Unchanged());
      assertThat(s3.traffic().statuses("")).hasSize(1);
    }
  }

  @Test
  void aRotatedStorageKeyIsPickedUpFromItsFile() throws IOException {
    S3Server s3 = S3Server.shared();
    s3.grant("key-before-rotation");
    s3.grant("key-after-rotation");
    Path key = Files.writeString(folder.resolve("key"), "key-before-rotation");
    try (Lake lake = Lake.jdbc(folder, s3);
        CatalogClient client =
            Clients.open(lake.properties(), "s3.access-key-id", "${file:" + key + "}")) {
      lake.create("sales.orders");
      found(client.poll(ORDERS, null));

      s3.expire("key-before-rotation");
      assertThatFailureOf(() -> client.poll(ORDERS, null)).contains("expired");
      Files.writeString(key, "key-after-rotation");
      await().ignoreExceptions().untilAsserted(() -> found(client.poll(ORDERS, null)));
    }
  }

  @Test
  void storageThatHangsTimesOutAndNamesTheFile() {
    S3Server s3 = S3Server.shared();
    try (Lake lake = Lake.jdbc(folder, s3);
        CatalogClient client =
            Clients.open(lake.properties(), "http-client.apache.socket-timeout-ms", "50");
        Traffic.Fault hang = s3.traffic().hang("GET")) {
      String head = lake.create("sales.orders").metadataFile();
      assertThatFailureOf(() -> client.poll(ORDERS, null)).contains(head, "timed out");
    }
  }

  @Test
  void viewsOfAJdbcCatalogAreNotTables() {
    try (Lake lake = Lake.jdbc(folder);
        CatalogClient client = Clients.open(lake.properties())) {
      lake.create("sales.orders");
      lake.createView("sales.summary");
      assertThat(client.list(prefix -> true).tables()).containsExactly(ORDERS);
      assertThat(client.poll(name("sales.summary"), null)).isEqualTo(new Poll.Missing());
    }
  }

  @Test
  void aPointerToADeletedFileIsAFailureAndNotADrop() {
    try (Lake lake = Lake.jdbc(folder);
        CatalogClient client = Clients.open(lake.properties())) {
      String head = lake.create("sales.orders").metadataFile();
      MetadataEdits.delete(head);
      assertThatFailureOf(() -> client.poll(ORDERS, null)).isEqualTo(head + " does not exist");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "1", "99", "garbage"})
  void aHadoopTableIsFoundWhateverItsHintSays(String hint) throws IOException {
    try (Lake lake = Lake.hadoop(folder);
        CatalogClient client = Clients.open(lake.properties())) {
      TestTable orders =
          lake.create("sales.orders", Map.of(TableProperties.METADATA_COMPRESSION, "gzip"));
      orders.set("a", "1");
      orders.set("a", "2");
      Files.writeString(orders.folder().resolve("metadata/version-hint.text"), hint);
      assertThat(found(client.poll(ORDERS, null)).head().metadata().properties())
          .containsEntry("a", "2");
    }
  }

  @Test
  void aHadoopVersionUnderAnotherCodecsNameIsFoundWithoutTheHint() throws IOException {
    try (Lake lake = Lake.hadoop(folder);
        CatalogClient client = Clients.open(lake.properties())) {
      Path first = TestTable.local(lake.create("sales.orders").metadataFile());
      String token = found(client.poll(ORDERS, null)).token();
      Files.copy(first, first.resolveSibling("v2.xz.metadata.json"));

      Poll changed =
          Stream.generate(() -> client.poll(ORDERS, token))
              .limit(1_000)
              .filter(Poll.Found.class::isInstance)
              .findFirst()
              .orElseThrow();
      assertThat(found(changed).head().version().ref().fileName()).isEqualTo("v2.xz.metadata.json");
    }
  }

  @Test
  void aHadoopHintThatPointsBeforeAHoleDoesNotHideTheHead() throws IOException {
    try (Lake lake = Lake.hadoop(folder);
        CatalogClient client = Clients.open(lake.properties())) {
      TestTable orders = lake.create("sales.orders");
      String token = found(client.poll(ORDERS, null)).token();
      orders.set("a", "1");
      String middle = orders.metadataFile();
      orders.set("a", "2");
      MetadataEdits.delete(middle);
      assertThat(found(client.poll(ORDERS, token)).head().metadata().properties())
          .containsEntry("a", "2");
    }
  }

  @Test
  void aMistypedDatabaseOrWarehouseIsAnErrorAndIsNotCreated() {
    Path absent = folder.resolve("absent");
    try (CatalogClient jdbc =
            Clients.open(Map.of("type", "jdbc", "uri", "jdbc:sqlite:" + absent, "warehouse", "w"));
        CatalogClient hadoop =
            Clients.open(Map.of("type", "hadoop", "warehouse", absent.toString()))) {
      assertThatFailureOf(() -> jdbc.list(prefix -> true)).contains(absent.toString());
      assertThatFailureOf(() -> hadoop.list(prefix -> true)).contains(absent.toString());
    }
    assertThat(absent).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "type, hive, iceberg-hive-metastore",
    "type, nessie, iceberg-nessie",
    "type, bigquery, iceberg-bigquery",
    "type, glue, software.amazon.awssdk:glue",
    "catalog-impl, org.example.Catalog, org.example.Catalog",
    "type, jdbc, JDBC driver"
  })
  void namesTheJarThatACatalogLacks(String key, String value, String jar) {
    Map<String, String> nowhere =
        Map.of(
            "uri",
            "jdbc:mysql://127.0.0.1:1/db",
            "warehouse",
            "w",
            "glue.endpoint",
            "http://127.0.0.1:1");
    try (CatalogClient client = Clients.open(nowhere, key, value)) {
      assertThatFailureOf(() -> client.list(prefix -> true)).contains(jar, "Add ");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "gs://bucket/t, iceberg-gcp",
    "abfss://container@127.0.0.1/t, iceberg-azure",
    "wasbs://container@127.0.0.1/t, iceberg-azure"
  })
  void namesTheJarThatAStorageLacks(String location, String jar) {
    assertThatFailureOf(() -> TableFolder.open(location)).contains(jar);
    assertThatFailureOf(() -> TableFolder.open(location + "/metadata/v1.metadata.json"))
        .contains(jar);
  }

  @Test
  void aShippedCatalogHoldsOnlyTheReferenceToItsSecret() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "canary-four");
    try (Lake lake = Lake.jdbc(folder)) {
      Map<String, String> properties = new HashMap<>(lake.properties());
      properties.put("jdbc.password", "${file:" + secret + "}");
      ConfiguredCatalog catalog = new ConfiguredCatalog(Lake.NAME, properties);
      Connection.closeQuietly(catalog.loadCatalog());

      assertThat(
              new String(InstantiationUtil.serializeObject(catalog), StandardCharsets.ISO_8859_1))
          .contains("${file:")
          .doesNotContain("canary");
    }
  }

  @Test
  void icebergsOwnCatalogLoadersWork() {
    try (Lake lake = Lake.hadoop(folder);
        CatalogClient client =
            CatalogClient.open(
                Lake.NAME,
                CatalogLoader.hadoop(
                    Lake.NAME,
                    new org.apache.hadoop.conf.Configuration(false),
                    lake.properties()))) {
      TestTable orders = lake.create("sales.orders");
      assertThat(client.load(orders.id()).uuid()).isEqualTo(orders.uuid());
      assertThatFailureOf(() -> client.load(TableIdentifier.parse("sales.other")))
          .contains("no table lake.sales.other");
    }
  }
}
