package dev.bergwatch.sparkcheck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Spark takes views through their life, under the running job and while it is stopped. */
class ViewsTest {
  private static final String SETTINGS =
      """
      checkpoint-interval: 500ms
      watch: {views: true, view-poll-interval: 300ms, discovery-interval: 300ms, drop-after: 1s}
      """;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private final List<JsonNode> all = new ArrayList<>();

  @Test
  void everyChangeIsReportedOnceAndADroppedColumnNamesTheViewsThatItBreaks() throws Exception {
    String yaml = LocalSpark.jdbcCatalogYaml(folder) + SETTINGS;
    try (SparkSession spark = LocalSpark.withJdbcCatalog(folder)) {
      spark.sql("CREATE NAMESPACE lake.sales");
      spark.sql("USE lake.sales");
      spark.sql("CREATE TABLE orders (id BIGINT, country STRING, total INT) USING iceberg");
      spark.sql("CREATE VIEW ids AS SELECT id FROM orders");
      try (RunningJob job = new RunningJob(folder, yaml)) {
        await().atMost(RunningJob.START).until(() -> !job.events("view.discovered").isEmpty());
        createAndReplace(spark, job);
        all.addAll(job.events());
      }

      spark.sql("CREATE OR REPLACE VIEW top AS SELECT country FROM by_country LIMIT 5");
      spark.sql("CREATE OR REPLACE VIEW top AS SELECT country FROM by_country LIMIT 10");
      spark.sql("ALTER VIEW ids RENAME TO order_ids");
      try (RunningJob job = new RunningJob(folder, yaml)) {
        assertThat(next(job, "view.changed", 2).get("old_sql").asText()).endsWith("LIMIT 5");
        assertThat(next(job, "view.renamed", 1).get("old_name").asText()).endsWith("sales.ids");
        breakAndMend(spark, job);
        spark.sql("ALTER VIEW top RENAME TO best");
        next(job, "view.renamed", 2);
        spark.sql("DROP VIEW best");
        next(job, "view.dropped", 1);
        all.addAll(job.events());
      }
    }

    all.forEach(PublishedSchemas::check);
    assertThat(all)
        .map(event -> event.get("type").asText() + " " + event.get("subject").asText())
        .noneMatch(event -> event.startsWith("bergwatch.gap."))
        .filteredOn(event -> event.startsWith("bergwatch.view."))
        .map(event -> event.replaceAll("bergwatch.view.|sales.", ""))
        .containsExactlyInAnyOrder(
            "discovered ids",
            "created by_country",
            "created top",
            "changed by_country",
            "changed by_country",
            "changed top",
            "changed top",
            "renamed order_ids",
            "changed by_country",
            "renamed best",
            "dropped best");
  }

  private static void createAndReplace(SparkSession spark, RunningJob job) throws IOException {
    String sums = "SELECT country, sum(total) AS total FROM orders GROUP BY country";
    spark.sql("CREATE VIEW by_country AS " + sums);
    JsonNode created = next(job, "view.created", 1);
    assertThat(created.get("sql").asText()).isEqualTo(sums);
    assertThat(created.get("dialect").asText()).isEqualTo("spark");
    assertThat(created.at("/writer/engine").asText()).isEqualTo("spark");
    assertThat(created.get("inputs")).map(JsonNode::asText).containsExactly("lake.sales.orders");
    assertThat(created.get("column_lineage").findValuesAsText("transformation"))
        .containsExactly("identity", "aggregation");

    spark.sql("CREATE VIEW top AS SELECT country FROM by_country LIMIT 3");
    next(job, "view.created", 2);
    spark.sql("CREATE OR REPLACE VIEW by_country AS " + sums.replace("sum(", "max("));
    assertThat(next(job, "view.changed", 1).get("old_sql").asText()).isEqualTo(sums);
    spark.sql("ALTER VIEW by_country SET TBLPROPERTIES ('team' = 'crm')");
    assertThat(next(job, "view.changed", 2).at("/property_changes/0/key").asText())
        .isEqualTo("team");
  }

  private static void breakAndMend(SparkSession spark, RunningJob job) throws IOException {
    spark.sql("ALTER TABLE orders DROP COLUMN total");
    JsonNode broken = next(job, "alert.raised", 2);
    assertThat(broken.get("rule").asText()).isEqualTo("view-broken");
    assertThat(broken.get("downstream"))
        .map(JsonNode::asText)
        .containsExactly("lake.sales.by_country", "lake.sales.top");

    spark.sql("CREATE OR REPLACE VIEW by_country AS SELECT DISTINCT country FROM orders");
    assertThat(next(job, "alert.resolved", 1).get("rule").asText()).isEqualTo("view-broken");
  }

  /** Waits for this run's n-th event of a type, and gives its data. */
  private static JsonNode next(RunningJob job, String type, int count) throws IOException {
    await(type).atMost(Duration.ofMinutes(1)).until(() -> job.events(type).size() >= count);
    return job.events(type).get(count - 1).get("data");
  }
}
