package dev.bergwatch.connectors.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.tail.Replay;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergChangesTest {
  @TempDir Path folder;

  @Test
  void theExampleRunsOnIcebergsOwnLoaderWithoutKryo() throws Exception {
    try (Lake lake = Lake.jdbc(folder)) {
      lake.create("other.ignored").set("owner", "nobody");
      TestTable orders = lake.create("sales.orders");
      orders.set("owner", "finance");
      orders.append(2);
      orders.set("api.token", "hunter2");
      Map<String, String> properties = new HashMap<>(lake.properties());
      properties.remove("type");
      CatalogLoader loader =
          CatalogLoader.custom(
              "lake",
              properties,
              new org.apache.hadoop.conf.Configuration(),
              JdbcCatalog.class.getName());

      assertThat(
              PropertyWatchExample.propertyChanges(localEnvironment(), loader).executeAndCollect(2))
          .containsExactly(
              "lake.sales.orders: owner is now finance", "lake.sales.orders: api.token is now ***");
    }
  }

  @Test
  void thePageShowsThatExample() throws IOException {
    String source =
        Files.readString(
            Checkout.resolve(
                "connectors/src/test/java/dev/bergwatch/connectors/api/PropertyWatchExample.java"));
    String method =
        source
            .substring(source.indexOf("  static DataStream"), source.lastIndexOf("\n}"))
            .stripIndent();
    assertThat(Files.readString(Checkout.resolve("docs/java-api.md"))).contains(method);
  }

  @Test
  void aJobWithoutCheckpointsIsRefused() {
    IcebergChanges changes =
        IcebergChanges.from("lake", IcebergChanges.catalog("lake", Map.of("type", "hadoop")));
    assertThatThrownBy(() -> changes.stream(localEnvironment(), "changes"))
        .hasMessageContaining("enableCheckpointing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"evolution", "refs", "dv_v3"})
  void everyKindOfEventSurvivesTheNetwork(String table) throws IOException {
    List<ChangeEvent> events = new ArrayList<>();
    Replay.run(
        TableFolder.open(SampleTable.named(table).head().toString()),
        TailSettings.DEFAULT.withStart(Start.EARLIEST),
        event -> events.add(event.decode()));
    ChangeEventSerializer serializer = new ChangeEventSerializer();
    assertThat(events).isNotEmpty();
    for (ChangeEvent event : events) {
      DataOutputSerializer out = new DataOutputSerializer(64);
      serializer.serialize(event, out);
      assertThat(serializer.deserialize(new DataInputDeserializer(out.getCopyOfBuffer())))
          .isEqualTo(event);
    }
  }

  private static StreamExecutionEnvironment localEnvironment() {
    Map<String, String> settings = new HashMap<>(Map.of("pipeline.generic-types", "false"));
    Stream.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host")
        .forEach(key -> settings.put(key, "127.0.0.1"));
    return StreamExecutionEnvironment.createLocalEnvironment(2, Configuration.fromMap(settings));
  }
}
