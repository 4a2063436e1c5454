package dev.bergwatch.sparkcheck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.SoftAssertions;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Spark damages tables, the running job says what to run, and Spark runs it as it is. */
class StatementsTest {
  // Two files are enough here and not for Spark, so a rewrite also proves that the options arrive.
  private static final String CONFIGURATION =
      """
      catalogs:
        lake: {type: hadoop, warehouse: "%s"}
      maintenance: {settle: 1s, min-input-files: 2, spark-catalog: my-lake, max-checks-per-second: 50}
      """;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void everyStatementDoesWhatItsRequestSaysAndIsThenResolved() throws Exception {
    Path warehouse = folder.resolve("warehouse");
    try (SparkSession spark = spark(warehouse)) {
      for (Case table : Case.ALL) {
        setUp(spark, table);
      }
      try (RunningJob job = new RunningJob(folder, CONFIGURATION.formatted(warehouse))) {
        await()
            .atMost(RunningJob.START)
            .until(() -> job.events("table.discovered").size() == Case.ALL.size());
        await()
            .during(Duration.ofSeconds(3))
            .until(() -> job.events("maintenance.requested").isEmpty());

        Case.ALL.forEach(table -> run(spark, table, table.damage()));
        Map<String, Integer> expected =
            Case.ALL.stream()
                .collect(Collectors.toMap(table -> "db." + table.name(), Case::requests));
        patiently()
            .untilAsserted(
                () ->
                    assertThat(countByTable(job.events("maintenance.requested")))
                        .isEqualTo(expected));

        List<JsonNode> requests = job.events("maintenance.requested");
        SoftAssertions.assertSoftly(
            softly ->
                requests.forEach(
                    request ->
                        softly
                            .assertThatCode(() -> perform(spark, request.get("data")))
                            .as(request.at("/data/sql").asText())
                            .doesNotThrowAnyException()));

        patiently()
            .untilAsserted(
                () ->
                    assertThat(field(job.events("maintenance.resolved"), "request_id"))
                        .containsExactlyInAnyOrderElementsOf(field(requests, "request_id")));
        assertThat(field(job.events("maintenance.resolved"), "reason")).containsOnly("cured");
        job.events("maintenance.resolved")
            .forEach(event -> assertGain(event.get("data"), requests));
        await("no compaction leads to another")
            .during(Duration.ofSeconds(5))
            .until(() -> job.events("maintenance.requested").equals(requests));
      }
    }
  }

  private static void perform(SparkSession spark, JsonNode request) {
    String sql = request.get("sql").asText();
    Row result = spark.sql(sql).first();
    System.out.println(result + " " + sql);
    // Expiry counts the files it deletes, among them one manifest list for each snapshot.
    Number done =
        request.get("action").asText().equals("expire_snapshots")
            ? result.getAs("deleted_manifest_lists_count")
            : result.getAs(0);
    assertThat(done.longValue()).isPositive().isEqualTo(request.get("files").asLong());
  }

  /** Spark has rewritten exactly the request's files, so the resolution must count those. */
  private static void assertGain(JsonNode resolution, List<JsonNode> requests) {
    String action = resolution.get("action").asText();
    if (action.equals("expire_snapshots")) {
      assertThat(resolution.get("gain").isNull()).isTrue();
      return;
    }
    JsonNode request =
        requests.get(field(requests, "request_id").indexOf(resolution.get("request_id").asText()));
    String counted =
        action.equals("rewrite_position_delete_files") ? "delete_files_before" : "files_before";
    assertThat(resolution.get("gain").path(counted))
        .as("%s", resolution)
        .isEqualTo(request.at("/data/files"));
  }

  private static void setUp(SparkSession spark, Case table) throws Exception {
    run(spark, table, table.setUp().get(0));
    if (table.name().equals(Case.UUIDS)) {
      Spark3Util.loadIcebergTable(spark, table.sqlName())
          .updateSchema()
          .addColumn("u", Types.UUIDType.get())
          .commit();
    }
    table.setUp().stream().skip(1).forEach(statement -> run(spark, table, statement));
  }

  private static void run(SparkSession spark, Case table, String statement) {
    spark.sql(statement.replace("$t", table.sqlName()));
  }

  private static ConditionFactory patiently() {
    return await().atMost(Duration.ofSeconds(45)).pollInterval(Duration.ofMillis(500));
  }

  private static Map<String, Integer> countByTable(List<JsonNode> events) {
    return events.stream()
        .collect(
            Collectors.toMap(event -> event.get("subject").asText(), event -> 1, Integer::sum));
  }

  private static List<String> field(List<JsonNode> events, String name) {
    return events.stream().map(event -> event.get("data").get(name).asText()).toList();
  }

  private SparkSession spark(Path warehouse) {
    return LocalSpark.builder(folder)
        .config("spark.sql.session.timeZone", "America/Los_Angeles")
        .config("spark.sql.catalog.my-lake", "org.apache.iceberg.spark.SparkCatalog")
        .config("spark.sql.catalog.my-lake.type", "hadoop")
        .config("spark.sql.catalog.my-lake.warehouse", warehouse.toString())
        .config("spark.sql.catalog.my-lake.cache-enabled", false)
        .getOrCreate();
  }
}
