package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.lineage.OpenLineageSpec;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.view.BaseView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code history}, {@code replay}, {@code check} and {@code lineage}, with views. */
class ViewCommandsTest {
  private static final String DAILY = "lake.mart.daily";

  @TempDir Path folder;
  private Lake lake;
  private TestTable orders;
  private Path config;

  @BeforeEach
  void createViews() throws IOException {
    lake = Lake.jdbc(folder);
    orders = lake.create("sales.orders");
    lake.defineView("mart.daily", "select region from sales.orders", "region");
    lake.defineView(
        "mart.daily",
        "select region,\n  sum(AMOUNT) from sales.orders group by region",
        "region",
        "total");
    lake.defineView("mart.top", "select max(total) from daily", "best");
    config =
        Files.writeString(folder.resolve("bergwatch.yaml"), lake.yaml() + "watch: {views: true}");
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void historyListsAViewsVersionsByNameOrByFile() {
    String file =
        ((BaseView) lake.view("mart.daily")).operations().current().metadataFileLocation();

    assertThat(Invocation.of("history", DAILY, "-c", config).succeeded().out())
        .containsSubsequence(
            "reads lake.sales.orders",
            "select region from",
            "added total",
            "select region, sum(AMOUNT)");
    assertThat(Invocation.of("history", file, "--json").json().get("items"))
        .extracting(item -> item.get("version_id").asInt())
        .containsExactly(1, 2);
    assertThat(
            Invocation.of("history", DAILY, "-c", config, "--at", "2200-01-01").succeeded().lines())
        .endsWith("select region,", "  sum(AMOUNT) from sales.orders group by region");
  }

  @Test
  void aCommandForTablesSaysThatItWasGivenAView() {
    Invocation health = Invocation.of("health", DAILY, "-c", config);

    assertThat(health.exitCode()).isEqualTo(1);
    assertThat(health.err()).contains("is a view, not a table");
    assertThat(Invocation.of("history", "lake.mart.absent", "-c", config).err())
        .contains("There is no table");
  }

  @Test
  void replayGivesTheEventsAndUsersRulesSeeThem() throws IOException {
    assertThat(Invocation.of("replay", DAILY, "-c", config).jsonLines())
        .map(EventSchemas::check)
        .extracting(event -> event.get("type").asText())
        .containsExactly("bergwatch.view.discovered", "bergwatch.view.changed");

    Files.writeString(
        config,
        lake.yaml()
            + "alerts: {rules: [{name: redefined, when: \"type == 'bergwatch.view.changed' && data.definition_changed\"}]}");
    assertThat(Invocation.of("replay", DAILY, "-c", config, "--alerts").jsonLines())
        .extracting(alert -> alert.at("/data/rule").asText())
        .containsExactly("redefined");
  }

  @Test
  void openLineageNamesEachInputAsItsOwnEventsDo() {
    orders.append(1);
    JsonNode table = lastRun("lake.sales.orders").at("/outputs/0");
    JsonNode daily = lastRun(DAILY);
    JsonNode top = lastRun("lake.mart.top");

    assertThat(nameOf(daily.at("/inputs/0"))).isEqualTo(nameOf(table));
    assertThat(nameOf(top.at("/inputs/0"))).isEqualTo(nameOf(daily.at("/outputs/0")));
    assertThat(daily.at("/inputs/0/facets/schema/fields"))
        .isEqualTo(table.at("/facets/schema/fields"));
    assertThat(daily.at("/outputs/0/facets/datasetType/datasetType").asText()).isEqualTo("VIEW");
    assertThat(daily.at("/job/facets/sql/query").asText()).contains("sum(AMOUNT)");
    JsonNode source = daily.at("/outputs/0/facets/columnLineage/fields/total/inputFields/0");
    assertThat(nameOf(source)).isEqualTo(nameOf(table));
    assertThat(
            List.of(source.get("field").asText(), source.at("/transformations/0/subtype").asText()))
        .containsExactly("amount", "AGGREGATION");
  }

  @Test
  void lineageFollowsViewsAndCommitsBothWays() {
    TestTable report = lake.create("mart.report");
    report.table().newAppend().set("dependsOnTables", "mart.top=").commit();
    TestTable raw = lake.create("raw.orders");
    orders
        .table()
        .newAppend()
        .set("bergwatch.lineage.inputs", raw.table().location() + "/,kafka://broker/orders")
        .commit();

    assertThat(Invocation.of("lineage", DAILY, "-c", config).succeeded().lines())
        .containsExactly(
            "DIRECTION   NAME                     KIND",
            "upstream    lake.sales.orders        table",
            "upstream      lake.raw.orders        table",
            "upstream      kafka://broker/orders  unknown",
            "downstream  lake.mart.top            view",
            "downstream    lake.mart.report       table",
            "",
            "lake.mart.daily (view): 3 upstream, 2 downstream.");
    assertThat(
            Invocation.of("lineage", DAILY, "-c", config, "--views-only", "--json")
                .json()
                .get("items"))
        .extracting(item -> item.get("name").asText())
        .containsExactly("lake.sales.orders", "lake.mart.top");
  }

  @Test
  void lineageKnowsADroppedTableByItsReadersAndSuggestsAMisspeltName() {
    assertThat(Invocation.of("lineage", "lake.sales.ordres", "-c", config).err())
        .contains("lake.sales.orders");
    lake.drop("sales.orders");

    assertThat(Invocation.of("lineage", "lake.sales.orders", "-c", config).succeeded().out())
        .contains("(unknown): 0 upstream, 2 downstream");
  }

  @Test
  void checkTellsOfViewsThatItCannotFollow() {
    lake.defineView("mart.aliased", "select id from prod.sales.orders", "id");
    lake.defineView("mart.dangling", "select id from sales.gone", "id");
    lake.defineView("mart.odd", "¿", "id");

    assertThat(Invocation.of("check", "-c", config).succeeded().out())
        .containsSubsequence(
            "5 of 5 views listed are watched",
            "lake.mart.aliased: reads prod.sales.orders, in no configured catalog",
            "lake.mart.daily: version 2, spark, 1 input",
            "lake.mart.dangling: reads lake.sales.gone, where no Iceberg table or view",
            "lake.mart.odd: its SQL could not be followed whole");
  }

  @Test
  void checkSaysThatACatalogKeepsNoViews() throws IOException {
    try (Lake hadoop = Lake.hadoop(folder.resolve("hadoop"))) {
      hadoop.create("db.t");
      Files.writeString(config, hadoop.yaml() + "watch: {views: true}");

      assertThat(Invocation.of("check", "-c", config).succeeded().out())
          .contains("no view is watched, because this kind of catalog keeps no Iceberg views");
    }
  }

  private JsonNode lastRun(String name) {
    List<String> lines =
        Invocation.of("replay", name, "-c", config, "--format", "openlineage").succeeded().lines();
    return OpenLineageSpec.check(lines.get(lines.size() - 1));
  }

  private static List<String> nameOf(JsonNode dataset) {
    return List.of(dataset.get("namespace").asText(), dataset.get("name").asText());
  }
}
