package dev.bergwatch.connectors.detect;

import static dev.bergwatch.connectors.detect.Sweeping.pointers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.policy.TableFilter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BulkDetectorTest {
  @TempDir Path folder;
  private Lake lake;

  @BeforeEach
  void open() {
    lake = Lake.jdbc(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void followsTablesThroughTheirLives() {
    SweepCheck.play(lake);
  }

  @Test
  void readsTheSchemaWithoutViews() throws SQLException {
    lake.create("sales.orders");
    sql("ALTER TABLE iceberg_tables DROP COLUMN iceberg_type");
    try (Sweeping sweeps = Sweeping.of(lake, "*")) {
      assertThat(pointers(sweeps.sweep())).isEqualTo(sweeps.polled("sales.orders"));
    }
  }

  @Test
  void takesUntypedRowsAndLeavesThoseOfOtherCatalogsOrWithoutAPointer() throws SQLException {
    sql(
        "INSERT INTO iceberg_tables VALUES ('lake', 'a', 'old', 'f1', NULL, NULL),"
            + " ('other', 'a', 'foreign', 'f2', NULL, 'TABLE'),"
            + " ('lake', 'a', 'broken', NULL, NULL, 'TABLE'),"
            + " ('lake', '', 'unlisted', 'f3', NULL, 'TABLE')");
    try (Sweeping sweeps = Sweeping.of(lake, "*")) {
      assertThat(pointers(sweeps.sweep())).isEqualTo(Map.of("a.old", "f1"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "l?ke.sales.*", "lake.sa*", "lake.sales.eu.*", "lake.sales?eu*"})
  void namesTablesAsAListingDoes(String include) {
    lake.create("sales.eu.orders");
    lake.catalog().createTable(TableIdentifier.of("sales", "eu.orders"), TestTable.SCHEMA);
    try (Sweeping sweeps = Sweeping.of(lake, include)) {
      assertThat(sweeps.sweep().hints())
          .extracting(Hint::name)
          .hasSize(2)
          .hasSameElementsAs(sweeps.client().list(TableFilter.ALL).tables());
    }
  }

  @Test
  void aSweepThatFailsOrIsInterruptedLosesNoChange() throws SQLException {
    TestTable orders = lake.create("sales.orders");
    lake.create("sales.refunds");
    try (Sweeping sweeps = Sweeping.of(lake, "*")) {
      sweeps.sweep();
      orders.set("a", "1");
      lake.drop("sales.refunds");
      sql("ALTER TABLE iceberg_tables RENAME TO elsewhere");
      assertThatThrownBy(sweeps::sweep).hasMessage("Cannot read the pointers of catalog lake");
      sql("ALTER TABLE elsewhere RENAME TO iceberg_tables");
      Thread.currentThread().interrupt();
      Throwable interrupted = catchThrowable(sweeps::sweep);
      assertThat(Thread.interrupted()).isTrue();
      assertThat(interrupted).isInstanceOf(CancellationException.class);

      assertThat(pointers(sweeps.sweep()))
          .isEqualTo(sweeps.polled("sales.orders", "sales.refunds"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "hive, iceberg-hive-metastore",
    "nessie, iceberg-nessie",
    "glue, software.amazon.awssdk:glue"
  })
  void needsNoOptionalJarUntilItSweeps(String type, String jar) {
    ConfiguredCatalog loader =
        new ConfiguredCatalog("lake", Map.of("type", type, "glue.endpoint", "http://127.0.0.1:1"));
    try (CatalogClient client = CatalogClient.open("lake", loader);
        BulkDetector detector =
            BulkDetector.of(loader, client, TableFilter.ALL, "abcd").orElseThrow()) {
      assertThat(detector.position()).isEqualTo(type.equals("nessie") ? "abcd" : null);
      assertThat(Failures.describe(catchThrowable(() -> detector.sweep(false, Set.of()))))
          .contains(jar, "Add ");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rest", "hadoop", "bigquery"})
  void otherCatalogsHaveNone(String type) {
    assertThat(BulkDetector.supports(new ConfiguredCatalog("lake", Map.of("type", type))))
        .isFalse();
  }

  private void sql(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(lake.properties().get("uri"));
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
