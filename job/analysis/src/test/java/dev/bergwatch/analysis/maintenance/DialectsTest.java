package dev.bergwatch.analysis.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceStatement;
import dev.bergwatch.model.event.NoData;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The words of the statements. {@code .ci/trino} shows what Trino's do. */
class DialectsTest {
  private static final String BOTH = "maintenance: {engines: [trino, athena], trino-catalog: ice}";
  private static final String AGE = "history.expire.max-snapshot-age-ms";

  private Lake lake;
  private Rig rig;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = Lake.jdbc(folder);
    rig = new Rig(lake, BOTH);
  }

  @AfterEach
  void close() {
    rig.close();
    lake.close();
  }

  @Test
  void anOpenRequestIsSentAgainWhenAnEngineIsAddedAndIsDescribedWithIt() {
    rig.restart("");
    TestTable table = lake.create("db.t");
    table.append("it's", 5);
    assertThat(rig.follow(table).requestAfter("5m").engines()).isEmpty();

    rig.restart(BOTH);
    MaintenanceRequest again = rig.requestAfter("1s");

    assertThat(again.attempt()).isEqualTo(2);
    assertThat(again.engines().values())
        .extracting(MaintenanceStatement::sql)
        .containsExactly(
            "ALTER TABLE \"ice\".\"db\".\"t\" EXECUTE optimize(file_size_threshold => '384MB') WHERE \"region\" = 'it''s'",
            "OPTIMIZE db.t REWRITE DATA USING BIN_PACK WHERE region = 'it''s'");
    rig.restart(BOTH);
    assertThat(rig.tell(table, EventType.TABLE_DESCRIBED, new NoData()).after("1s"))
        .containsExactly(again);
  }

  @Test
  void namingTrinosCatalogAsksForTrino() {
    rig.restart("maintenance: {overrides: {tables: lake.db.*, trino-catalog: ice}}");

    assertThat(compacting(lake.create("db.t"), "eu")).containsOnlyKeys("trino");
    assertThat(compacting(lake.create("other.t"), "eu")).isEmpty();
  }

  @Test
  void aValueStaysOneLineOfTextAndAReservedColumnIsQuoted() {
    TestTable table = lake.create("db.t");
    table.append("a\n\\'\u001b", 5);
    table.table().updateSchema().renameColumn("region", "current_user").commit();

    assertThat(rig.follow(table).requestAfter("5m").engines().values())
        .extracting(MaintenanceStatement::sql)
        .allMatch(sql -> sql.endsWith("\"current_user\" = U&'a\\+00000A\\+00005C''\\+00001B'"));
  }

  @ParameterizedTest
  @CsvSource({
    "db.Orders, 2, lower case, need no quotes",
    "db.t$files, 2, holds $, need no quotes",
    "db.order, 2, '\"db\".\"order\"', need no quotes",
    "a.b.t, 2, '\"a.b\".\"t\"', need no quotes",
    "db.t, 3, writes format version 3, format version 2 only"
  })
  void aTableThatAnEngineCannotTakeSaysWhy(
      String name, String format, String trino, String athena) {
    Map<String, MaintenanceStatement> engines =
        compacting(lake.create(name, Map.of("format-version", format)), "eu");

    assertThat(engines.get("trino").toString()).contains(trino);
    assertThat(engines.get("athena").whyNot()).contains(athena);
  }

  @Test
  void aPartitionIsNeverWidenedToTheWholeTable() {
    PartitionSpec prefixes =
        PartitionSpec.builderFor(TestTable.SCHEMA).truncate("region", 2).build();

    assertThat(compacting(lake.create("db.t", TestTable.SCHEMA, prefixes, Map.of()), "eu").values())
        .allMatch(each -> each.sql() == null && each.whyNot().contains("truncated string"));
  }

  @Test
  void trinoCannotPickALargeFile() {
    TestTable table = lake.create("db.t");
    TestTable.commit(
        table.table().newAppend(), List.of(TestFiles.data(table.table(), "eu", 10, 2L << 30)));

    assertThat(rig.follow(table).requestAfter("5m").engines().get("trino").whyNot())
        .contains("large files");
  }

  @Test
  void expiryHasTheTablesRetention() {
    Map<String, MaintenanceStatement> engines = rig.follow(aged()).requestAfter("5m").engines();

    assertThat(engines.get("trino"))
        .extracting("setup", "sql")
        .containsExactly(
            "SET SESSION \"ice\".expire_snapshots_min_retention = '0s'",
            "ALTER TABLE \"ice\".\"db\".\"t\" EXECUTE expire_snapshots(retention_threshold => '0s')");
    assertThat(engines.get("athena").sql()).isEqualTo("VACUUM db.t");
  }

  @Test
  void noStatementMayExpireMoreThanTheTableAllows() {
    TestTable table = aged();
    table.set("history.expire.min-snapshots-to-keep", "2");
    assertThat(rig.follow(table).requestAfter("5m").engines().values())
        .extracting(MaintenanceStatement::sql)
        .containsOnlyNulls();

    table.set("vacuum_min_snapshots_to_keep", "2");
    assertThat(rig.follow(table).requestAfter("5m").engines().get("athena").sql()).isNotNull();

    table.table().manageSnapshots().createTag("audit", table.snapshotId()).commit();
    assertThat(rig.follow(table).requestAfter("5m").engines().get("athena").whyNot())
        .contains("tags");
  }

  private TestTable aged() {
    TestTable table = lake.create("db.t", Map.of(AGE, "0"));
    List.of("a", "b", "c").forEach(region -> table.append(region, 1));
    return table;
  }

  private Map<String, MaintenanceStatement> compacting(TestTable table, String region) {
    table.append(region, 5);
    return rig.follow(table).requestAfter("5m").engines();
  }
}
