package dev.bergwatch.sparkcheck;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Spark makes a view of each TPC-DS query, and the job's events are held to Spark's own plans. */
class TpcdsTest {
  /**
   * @param words those of the SQL, and the names of its output
   */
  private record View(PlanFacts plan, Set<String> words) {}

  private static final Map<String, View> VIEWS = new TreeMap<>();
  private static final Map<String, JsonNode> EVENTS = new HashMap<>();
  private static final Set<String> COLUMNS = new TreeSet<>();

  @BeforeAll
  static void createViewsAndRunTheJob(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
      throws Exception {
    try (SparkSession spark = LocalSpark.withJdbcCatalog(folder)) {
      spark.sql("CREATE NAMESPACE lake.tpcds");
      spark.sql("USE lake.tpcds");
      Tpcds.tables().forEach((name, schema) -> createTable(spark, name, schema));
      Tpcds.queries().forEach((name, sql) -> createView(spark, name, sql));
    }
    String yaml = LocalSpark.jdbcCatalogYaml(folder) + "watch: {views: true}";
    for (JsonNode event : RunningJob.once(folder, yaml, "view.discovered")) {
      PublishedSchemas.check(event);
      EVENTS.put(event.get("subject").asText(), event.get("data"));
    }
    assertThat(VIEWS).hasSize(103);
    assertThat(EVENTS.keySet()).isEqualTo(VIEWS.keySet());
  }

  @Test
  void inputsAreTheTablesThatSparksPlansName() {
    List<String> exact = new ArrayList<>();
    VIEWS.forEach(
        (name, view) -> {
          if (EVENTS.get(name).get("inputs_complete").asBoolean()) {
            assertThat(EVENTS.get(name).get("inputs"))
                .as(name)
                .map(JsonNode::asText)
                .containsExactlyElementsOf(view.plan.tables);
            exact.add(name);
          }
        });

    System.out.printf("Inputs: %d of %d views exact and complete%n", exact.size(), VIEWS.size());
    assertThat(exact).hasSizeGreaterThanOrEqualTo(100);
  }

  @Test
  void readsAreTheColumnsThatSparksPlansReferTo() {
    SoftAssertions softly = new SoftAssertions();
    int named = 0;
    int all = 0;
    for (String name : VIEWS.keySet()) {
      View view = VIEWS.get(name);
      // Spark also expands a star whose columns nothing uses, as in EXISTS (SELECT * ...).
      List<String> expected =
          view.plan.reads.stream()
              .filter(column -> view.words.contains(column.substring(column.lastIndexOf('.') + 1)))
              .toList();
      softly
          .assertThat(resolved(EVENTS.get(name).get("reads")))
          .as(name)
          .containsExactlyElementsOf(expected);
      named += expected.size();
      all += view.plan.reads.size();
    }

    System.out.printf("Reads: %d columns, and %d more only in unused stars%n", named, all - named);
    softly.assertAll();
  }

  @Test
  void columnLineageIsWhatSparksPlansCompute() {
    SoftAssertions softly = new SoftAssertions();
    int equal = 0;
    int given = 0;
    long omitted = 0;
    for (String name : VIEWS.keySet()) {
      View view = VIEWS.get(name);
      List<Set<String>> open = new ArrayList<>(view.plan.sources);
      for (JsonNode column : EVENTS.get(name).get("column_lineage")) {
        int place = Integer.parseInt(column.get("name").asText().substring(1));
        Set<String> expected = open.set(place, Set.of());
        Set<String> sources = resolved(column.get("sources"));
        if (column.get("transformation").asText().equalsIgnoreCase("aggregation")) {
          sources.add(PlanFacts.AGGREGATED);
        }
        given++;
        if (sources.equals(expected)) {
          equal++;
        } else {
          // Spark computes grouping(a) from a hidden column of its own, and not from a.
          softly
              .assertThat(view.words)
              .as("%s %s, not %s", name, column, expected)
              .contains("grouping");
          softly.assertThat(sources).as("%s %s", name, column).containsAll(expected);
        }
      }
      omitted += open.stream().filter(each -> each.stream().anyMatch(COLUMNS::contains)).count();
    }

    System.out.printf(
        "Lineage: %d columns given, %d as in Spark, %d left out%n", given, equal, omitted);
    softly.assertAll();
    assertThat(omitted).isLessThan(given / 20);
  }

  /** Each read belongs to the first of its inputs that has such a column. */
  private static Set<String> resolved(JsonNode reads) {
    Set<String> columns = new TreeSet<>();
    for (JsonNode read : reads) {
      read.get("inputs")
          .valueStream()
          .map(input -> input.asText() + "." + read.get("column").asText())
          .filter(COLUMNS::contains)
          .findFirst()
          .ifPresent(columns::add);
    }
    return columns;
  }

  private static void createTable(SparkSession spark, String name, StructType schema) {
    spark.sql("CREATE TABLE %s (%s) USING iceberg".formatted(name, schema.toDDL()));
    List.of(schema.fieldNames())
        .forEach(column -> COLUMNS.add("lake.tpcds." + name + "." + column));
  }

  private static void createView(SparkSession spark, String name, String sql) {
    Dataset<Row> query = spark.sql(sql);
    // Many of the queries leave a column unnamed, or name two alike, which a view may not.
    String columns =
        IntStream.range(0, query.columns().length)
            .mapToObj(place -> "c" + place)
            .collect(Collectors.joining(", "));
    spark.sql("CREATE VIEW %s (%s) AS %s".formatted(name, columns, sql));
    String text = (sql + " " + String.join(" ", query.columns())).toLowerCase(Locale.ROOT);
    VIEWS.put(
        "tpcds." + name,
        new View(
            new PlanFacts(query.queryExecution().analyzed()),
            Set.copyOf(List.of(text.split("\\W+")))));
  }
}
