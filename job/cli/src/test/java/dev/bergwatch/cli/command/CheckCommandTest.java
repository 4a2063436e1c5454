package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.testing.Answer;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  @TempDir Path folder;

  @Test
  void saysWhatIsWatchedAndWhichTablesForgetTooSoon() throws IOException {
    try (RestServer server = new RestServer(folder)) {
      Lake lake = server.lake();
      lake.create("sales.orders").append(1);
      lake.create("sales.orders_tmp");
      lake.create(
              "sales.clicks",
              Map.of(
                  "write.metadata.delete-after-commit.enabled",
                  "true",
                  "write.metadata.previous-versions-max",
                  "2"))
          .append(1);
      lake.create("sales.carts", Map.of("history.expire.max-snapshot-age-ms", "600000"));
      lake.create("hr.people");
      server.forbid("hr");
      Path config = write(lake.yaml() + "watch: {exclude: '*_tmp'}\n");

      assertThat(Invocation.of("check", "-c", config).succeeded().lines())
          .satisfiesExactly(
              line -> assertThat(line).startsWith("ok       configuration"),
              line ->
                  assertThat(line)
                      .isEqualTo(
                          "ok       catalog lake: reached; 3 of 4 tables listed are watched"),
              line -> assertThat(line).startsWith("warning  catalog lake: cannot list hr"),
              line ->
                  assertThat(line)
                      .startsWith(
                          "warning  table lake.sales.carts: lets snapshots expire after 10m"),
              line ->
                  assertThat(line)
                      .startsWith("warning  table lake.sales.clicks: keeps 2 old metadata files"),
              line ->
                  assertThat(line)
                      .isEqualTo("ok       table lake.sales.orders: format v2, 1 snapshot"),
              line -> assertThat(line).isEqualTo("ok       storage lake: read a file of 3 tables"),
              line ->
                  assertThat(line)
                      .startsWith("ok       detection lake: polled table by table; with 3 tables"),
              line -> assertThat(line).contains("events go to stdout"));

      JsonNode limited =
          Invocation.of("check", "-c", config, "--json", "--limit", 1, "--outage", "5m").json();
      assertThat(limited.get("truncated").asBoolean()).isTrue();
      assertThat(limited.get("warnings").asInt()).isEqualTo(1);
    }
  }

  @Test
  void warnsOfWhatACatalogListsInVainAndOfWhatPollingCostsIt() throws IOException {
    try (RestServer server = new RestServer(folder)) {
      Stream.of("a", "b", "csv").forEach(table -> server.lake().create("sales." + table));
      server.answer(
          "/tables/csv",
          request -> Answer.error(400, "InvalidInputException", "csv is not an iceberg table"));
      server.tables().etagHeader("X-Unknown");
      String watch =
          "watch: {poll-interval: %s, max-polls-per-second: 4, overrides: [{tables: '*.a', poll-interval: %s}]}";

      assertThat(warnings(server.lake().yaml() + watch.formatted("1s", "250ms")))
          .satisfiesExactly(
              line -> assertThat(line).contains("overrides poll 1 table 4 times a second"),
              line -> assertThat(line).contains("lists 1 name with no", "lake.sales.csv"),
              line -> assertThat(line).contains("sends no ETag", "watch.poll-interval"));
      assertThat(warnings(server.lake().yaml() + watch.formatted("10s", "10s"))).hasSize(1);
    }
  }

  @Test
  void findsOldMetadataFilesThatAreDeletedWithoutTheProperty() throws IOException {
    try (Lake lake = Lake.jdbc(folder)) {
      TestTable orders =
          lake.create("sales.orders", Map.of("write.metadata.previous-versions-max", "2"));
      String first = orders.metadataFile();
      Stream.of("1", "2", "3").forEach(value -> orders.set("a", value));
      assertThat(warnings(lake.yaml())).isEmpty();

      Files.delete(TestTable.local(first));
      assertThat(warnings(lake.yaml()))
          .singleElement()
          .asString()
          .contains("lake.sales.orders: keeps 2 old metadata files");
    }
  }

  @Test
  void oneFailureDoesNotHideTheOthers() throws IOException {
    try (Lake lake = Lake.jdbc(folder)) {
      TestTable orders = lake.create("sales.orders");
      orders.append(1);
      Files.delete(TestTable.local(orders.metadata().currentSnapshot().manifestListLocation()));
      Path config =
          write(
              lake.yaml()
                  + """
            down: {type: rest, uri: "http://127.0.0.1:1", token: hunter2-canary}
          kafka: {bootstrap.servers: "127.0.0.1:1", default.api.timeout.ms: 300, request.timeout.ms: 300}
          """);

      Invocation check = Invocation.of("check", "-c", config);

      assertThat(check.exitCode()).isEqualTo(1);
      assertThat(check.out())
          .contains(
              "failed   storage lake.sales.orders: ",
              "failed   catalog down: ",
              "failed   kafka 127.0.0.1:1: ")
          .doesNotContain("hunter2");
      assertThat(check.err()).contains("3 failed");
    }
  }

  @Test
  void offlineNeedsNeitherServersNorSecrets() throws IOException {
    Path config =
        write(
            "catalogs:\n  lake:\n    type: rest\n    uri: http://127.0.0.1:1\n    token: ${env:NOT_SET_HERE}\n");

    assertThat(Invocation.of("check", "-c", config, "--offline").succeeded().lines()).hasSize(1);
    assertThat(Invocation.of("check", "-c", config).exitCode()).isEqualTo(2);
  }

  private List<String> warnings(String yaml) throws IOException {
    return Invocation.of("check", "-c", write(yaml)).succeeded().lines().stream()
        .filter(line -> line.startsWith("warning"))
        .toList();
  }

  private Path write(String yaml) throws IOException {
    return Files.writeString(folder.resolve("job.yaml"), yaml);
  }
}
