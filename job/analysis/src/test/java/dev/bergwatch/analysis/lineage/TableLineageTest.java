package dev.bergwatch.analysis.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.SchemaChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.TableChange;
import dev.bergwatch.model.event.TableDropped;
import dev.bergwatch.model.event.TableRenamed;
import dev.bergwatch.model.event.Writer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableLineageTest {
  private static final String REST =
      "catalogs: {lake: {type: rest, uri: 'https://catalog.example/api'}}\n";
  private static final String LIFECYCLE =
      "/outputs/0/facets/lifecycleStateChange/lifecycleStateChange";
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.IntegerType.get(), "The key"),
          Types.NestedField.optional(2, "at", Types.TimestampType.withZone()),
          Types.NestedField.optional(
              3,
              "prices",
              Types.MapType.ofOptional(
                  4,
                  5,
                  Types.StringType.get(),
                  Types.ListType.ofOptional(6, Types.DecimalType.of(9, 2)))));

  private final List<JsonNode> runs = new ArrayList<>();
  private TableLineage lineage;
  private TableShape shape;
  private String subject = "sales.orders";
  private int step;

  @ParameterizedTest
  @CsvSource({
    "s3a://b/w/db/t/, s3://b, w/db/t",
    "gs://b/w/a b, gs://b, w/a b",
    "abfs://c@acct.dfs.core.windows.net/t, abfss://c@acct.dfs.core.windows.net, t",
    "file:///w/db/t, file, /w/db/t",
    "/w/db/t, file, /w/db/t",
    "hdfs://nn:8020/w/t, hdfs://nn:8020, /w/t",
    "no:path, https://catalog.example/api, sales.orders"
  })
  void aDatasetIsNamedByItsLocationAsSparkNamesIt(String location, String namespace, String name) {
    discover(REST, location);
    assertThat(nameOf(commit("append", Map.of()).at("/outputs/0")))
        .isEqualTo(namespace + " " + name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      type: rest, uri: 'https://c.example/api'                      | https://c.example/api sales.orders
      type: hive, uri: 'thrift://a:9083,thrift://b:9083'            | hive://a:9083 sales.orders
      type: hadoop, warehouse: 's3a://b/w/'                         | s3://b/w sales.orders
      type: glue, client.region: eu-west-1, glue.id: '123'          | arn:aws:glue:eu-west-1:123 table/sales/orders
      type: jdbc, uri: 'jdbc:postgresql://h/db?password=canary', warehouse: /w | iceberg://lake sales.orders
      type: rest, uri: 'https://me:canary@c.example'                | iceberg://lake sales.orders
      type: rest, uri: '${env:canary}'                              | iceberg://lake sales.orders
      """)
  void theSymlinkFollowsTheCatalogAndHoldsNoSecret(String properties, String symlink) {
    discover("catalogs: {lake: {" + properties + "}}", "s3://b/t");
    JsonNode run = commit("append", Map.of());
    assertThat(nameOf(run.at("/outputs/0/facets/symlinks/identifiers/0"))).isEqualTo(symlink);
    assertThat(run.toString()).doesNotContain("canary");
  }

  @Test
  void aReceiverThatKnowsTheTablesIsNotToldAboutThem() {
    discover(REST + "lineage: {describe-datasets: false}", "s3://b/t");
    JsonNode output = commit("append", Map.of()).at("/outputs/0");
    assertThat(output.get("facets").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("symlinks", "datasetType");
    assertThat(output.get("outputFacets").has("outputStatistics")).isTrue();
  }

  @Test
  void namesCanBeSetAndS3TablesHaveTheirOwn() {
    discover(
        REST + "lineage: {catalogs: {lake: {dataset: {namespace: iceberg}, symlinks: []}}}",
        "s3://b/t");
    JsonNode output = commit("append", Map.of()).at("/outputs/0");
    assertThat(nameOf(output)).isEqualTo("iceberg sales.orders");
    assertThat(output.get("facets").has("symlinks")).isFalse();

    discover(
        REST
            + "lineage: {catalogs: {lake: {symlinks: {namespace: 'arn:aws:glue:r:1', name: 'table/{table-path}'}}}}",
        "s3://b/t");
    assertThat(nameOf(commit("append", Map.of()).at("/outputs/0/facets/symlinks/identifiers/0")))
        .isEqualTo("arn:aws:glue:r:1 table/sales/orders");

    discover(
        "catalogs: {lake: {type: rest, uri: 'https://c.example', warehouse: 'arn:aws:s3tables:r:1:bucket/b'}}",
        "s3://b--table-s3");
    assertThat(nameOf(commit("append", Map.of()).at("/outputs/0")))
        .isEqualTo("arn:aws:s3tables:r:1:bucket/b lake.sales.orders");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      append  | spark.app.id=app-1 app-name=nightly                           | spark:nightly.lake.sales.orders
      append  | spark.app.id=app-1 app-name=nightly_2026-01-31T02:00:00+00:00 | spark:nightly.lake.sales.orders
      append  | spark.app.id=app-1 app-name=etl2-20260131                     | spark:etl2.lake.sales.orders
      append  | spark.app.id=app-1 app-name=***                               | spark:lake.sales.orders
      append  | flink.job-id=abc                                              | flink:lake.sales.orders
      append  | flink.job-id=abc bergwatch.lineage.job=clicks                 | flink:clicks.lake.sales.orders
      append  | trino_query_id=q1                                             | trino:lake.sales.orders
      append  | kafka.connect.commit-id=c kafka.connect.task-id=orders-sink-3 | kafka-connect:orders-sink.lake.sales.orders
      append  | other=1                                                       | unknown:lake.sales.orders
      replace | engine-name=spark app-name=tidy                               | spark:tidy.lake.sales.orders:maintenance
      """)
  void theJobsNameIsTheSameFromRunToRun(String operation, String summary, String job) {
    discover(REST, "s3://b/t");
    JsonNode run =
        commit(
            operation,
            Stream.of(summary.split(" "))
                .map(pair -> pair.split("="))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    assertThat(run.at("/job/name").asText()).isEqualTo(job);
    assertThat(run.at("/job/facets/jobType/jobType").asText())
        .isEqualTo(operation.equals("replace") ? "MAINTENANCE" : "WRITE");
  }

  @Test
  void aCommitCarriesItsFacets() {
    discover(REST, "s3://b/t");
    send(
        EventType.PROPERTY_CHANGED,
        new PropertyChange("write.format.default", PropertyChange.Kind.ADDED, null, "ORC", false));
    JsonNode run =
        commit(
            "append",
            Map.of("added-records", "7", "total-data-files", "1", "trino_query_id", "q1"));
    JsonNode facets = run.at("/outputs/0/facets");

    assertThat(runs).hasSize(1);
    assertThat(facets.at("/schema").findValuesAsText("name"))
        .containsExactly("id", "at", "prices", "key", "value", "_element");
    assertThat(facets.at("/schema").findValuesAsText("type"))
        .containsExactly("integer", "timestamp", "map", "string", "array", "decimal(9,2)");
    assertThat(facets.at("/schema/fields/0/description").asText()).isEqualTo("The key");
    assertThat(facets.at("/storage/fileFormat").asText()).isEqualTo("orc");
    assertThat(facets.at("/catalog/type").asText()).isEqualTo("rest");
    assertThat(run.at("/run/facets/externalQuery/externalQueryId").asText()).isEqualTo("q1");
    JsonNode statistics = run.at("/outputs/0/outputFacets/outputStatistics");
    assertThat(
            Stream.of("rowCount", "fileCount", "size").map(name -> statistics.path(name).asText()))
        .containsExactly("7", "0", "");
    assertThat(UUID.fromString(run.at("/run/runId").asText()))
        .extracting(UUID::version, UUID::variant)
        .containsExactly(7, 2);
  }

  @Test
  void listedInputsBecomeEdges() {
    discover(REST, "s3://b/t");
    JsonNode run =
        commit(
            "append",
            Map.of(
                "bergwatch.lineage.inputs",
                "s3a://b/w/raw/, kafka://me:pw@broker:9092/clicks ,lake.raw.events,raw.users,raw.users,,***"));
    assertThat(run.get("inputs"))
        .extracting(TableLineageTest::nameOf)
        .containsExactly(
            "s3://b w/raw",
            "kafka://broker:9092 clicks",
            "https://catalog.example/api raw.events",
            "https://catalog.example/api raw.users");
    assertThat(nameOf(run.at("/inputs/2/facets/symlinks/identifiers/0")))
        .isEqualTo("https://catalog.example/api raw.events");
  }

  @Test
  void aTablesLifeFromCreationToDrop() {
    discover(REST, "s3://b/t");
    send(EventType.TABLE_CREATED, baseline("s3://b/t"));
    send(
        EventType.SCHEMA_CHANGED,
        new SchemaChange(
            0, 1, EventJson.tree(SchemaParser.toJson(SCHEMA.select("id"))), true, List.of()));
    subject = "sales.archive";
    send(EventType.TABLE_RENAMED, new TableRenamed("sales.orders", true, null, null, null));

    send(
        EventType.TABLE_CHANGED,
        new TableChange(
            "location", TextNode.valueOf("s3://b/t"), TextNode.valueOf("s3://b/moved")));
    send(EventType.TABLE_DROPPED, new TableDropped(null));

    assertThat(runs)
        .extracting(
            run -> run.at(LIFECYCLE).asText(),
            run -> run.at("/outputs/0/name").asText(),
            run ->
                run.at("/outputs/0/facets/lifecycleStateChange/previousIdentifier/name").asText(),
            run -> run.at("/outputs/0/facets/schema/fields").size())
        .containsExactly(
            tuple("CREATE", "t", "", 3),
            tuple("ALTER", "t", "", 1),
            tuple("RENAME", "t", "sales.orders", 1),
            tuple("RENAME", "moved", "t", 1),
            tuple("DROP", "moved", "", 1));
    assertThat(runs).extracting(run -> run.at("/run/runId")).doesNotHaveDuplicates();
    assertThat(shape).isNull();
  }

  @Test
  void readsTheFirstStoredFormat() throws IOException {
    byte[] frozen = HexFormat.of().parseHex("789c132836b6d2d74fd22f61a9ae65cb2f4a060022f8049a");
    assertThat(TableShape.CODEC.decode(1, frozen))
        .isEqualTo(new TableShape("s3://b/t", "{}", "orc"));
    assertThatThrownBy(() -> TableShape.CODEC.decode(3, frozen)).hasMessageContaining("format 3");
  }

  @Test
  void readsTheSecondStoredFormat() throws IOException {
    byte[] frozen =
        HexFormat.of()
            .parseHex(
                "03eb48d22fd1fdfb9f258b870bee0b4b8827806666a6fc2f00165da9fff38b92ff0300f0dff5"
                    + "65c8e84f16846765169fe51807fc1fcde3");
    String schema =
        """
        {"type":"struct","schema-id":0,"fields":[{"id":1,"name":"id","required":true,"type":"long"},\
        {"id":7,"name":"price","required":false,"type":"decimal(9, 2)"}]}""";

    assertThat(TableShape.CODEC.decode(2, frozen))
        .isEqualTo(new TableShape("s3://b/t-f0dff565-c8e8-4f16-8467-65169fe51807", schema, "orc"));
  }

  @Test
  void aCheckedCommitGetsASecondRunWithTheQualityFacets() {
    discover(REST + "alerts: {quality: {name: sane, column: id, min: 0, max: 9}}", "s3://b/t");
    ColumnTotal id =
        new ColumnTotal(1, "id", "int", 5, 5L, 1L, null, 5, "-1", "3", null, null, null);
    send(
        EventType.SNAPSHOT_PUBLISHED,
        snapshot("append", Map.of()).withTotals(5, List.of(id), List.of()));

    assertThat(runs).hasSize(2);
    JsonNode input = runs.get(1).at("/inputs/0");
    assertThat(input.get("name")).isEqualTo(runs.get(0).at("/outputs/0/name"));
    assertThat(input.at("/inputFacets/dataQualityAssertions").findValuesAsText("success"))
        .containsExactly("false", "true");
    assertThat(input.at("/inputFacets/dataQualityMetrics/columnMetrics/id"))
        .isEqualTo(EventJson.tree("{\"nullCount\":1,\"count\":5.0,\"min\":-1.0,\"max\":3.0}"));
  }

  @Test
  void anAbsurdlyNestedSchemaIsCutShort() {
    discover(REST, "s3://b/t");
    String nested = "{\"type\":\"list\",\"element\":".repeat(600) + "\"int\"" + "}".repeat(600);
    send(
        EventType.SCHEMA_CHANGED,
        new SchemaChange(
            0,
            1,
            EventJson.tree("{\"fields\":[{\"name\":\"deep\",\"type\":" + nested + "}]}"),
            false,
            List.of()));
    assertThat(runs.get(0).at("/outputs/0/facets/schema").findValues("name")).hasSize(50);
  }

  @Test
  void namesForAnUnknownCatalogOrWithoutTheTableAreRefused() {
    assertThatThrownBy(
            () ->
                Section.read(
                    "catalogs: {lkae: {dataset: {namespace: a, name: b}}}",
                    section -> LineageSettings.read(section, Set.of("lake"))))
        .hasMessageContainingAll("Use one of lake", "all tables would share this name");
  }

  @Test
  void aMaterializedViewsRefreshNamesItsInputs() {
    discover(REST, "s3://b/t");
    Map<String, String> trino = Map.of("dependsOnTables", "sales.items=12,sales.empty=,UNKNOWN");
    String refresh =
        """
        {"source-states": [{"type": "table", "namespace": ["a", "b"], "name": "t", "catalog": "spark_lake"},
                           {"type": "view", "namespace": ["a"], "name": "v"}, {"type": "table"}]}""";

    assertThat(commit("append", trino).get("inputs").findValuesAsText("name"))
        .containsOnly("sales.items", "sales.empty");
    assertThat(commit("replace", trino).get("inputs")).isEmpty();
    assertThat(commit("overwrite", Map.of("refresh-state", refresh)).get("inputs"))
        .extracting(input -> input.get("namespace").asText(), input -> input.get("name").asText())
        .containsExactly(
            tuple("https://catalog.example/api", "a.b.t"),
            tuple("https://catalog.example/api", "a.v"));
    assertThat(commit("append", Map.of("refresh-state", "***")).get("inputs")).isEmpty();
  }

  private void discover(String yaml, String location) {
    lineage =
        Section.read(
            yaml,
            root ->
                new TableLineage(
                    Catalogs.of(
                        Map.of("lake", root.section("catalogs").section("lake").properties()),
                        LineageSettings.read(root.section("lineage"), Set.of("lake")),
                        Map.of("spark_lake", "lake")),
                    AlertSettings.read(root.section("alerts")).data(),
                    true));
    send(EventType.TABLE_DISCOVERED, baseline(location));
  }

  private static TableBaseline baseline(String location) {
    return EventJson.mapper()
        .convertValue(
            Map.of(
                "location",
                location,
                "properties",
                Map.of(),
                "schema",
                EventJson.tree(SchemaParser.toJson(SCHEMA))),
            TableBaseline.class);
  }

  private JsonNode commit(String operation, Map<String, String> summary) {
    send(EventType.SNAPSHOT_PUBLISHED, snapshot(operation, summary));
    return runs.get(runs.size() - 1);
  }

  private SnapshotInfo snapshot(String operation, Map<String, String> summary) {
    return new SnapshotInfo(
        "" + step,
        null,
        step,
        "2026-01-31T02:00:00.000Z",
        operation,
        summary,
        List.of("main"),
        Writer.of(summary),
        true,
        null,
        null,
        null,
        null);
  }

  private void send(EventType type, EventData data) {
    step++;
    Event event =
        new EventScope("id", "lake", subject, "uuid", "v" + step, step, "" + step)
            .event(type, data);
    accept(event);
  }

  private void accept(Event event) {
    shape =
        lineage.accept(
            shape,
            event,
            0,
            run -> runs.add(OpenLineageSpec.check(new String(run.json(), StandardCharsets.UTF_8))));
  }

  private static String nameOf(JsonNode dataset) {
    return dataset.path("namespace").asText() + " " + dataset.path("name").asText();
  }
}
