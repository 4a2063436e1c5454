package dev.bergwatch.connectors.api;

import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PropertyChange;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.flink.CatalogLoader;

/** The example of docs/java-api.md. */
final class PropertyWatchExample {
  private PropertyWatchExample() {}

  static DataStream<String> propertyChanges(StreamExecutionEnvironment env, CatalogLoader lake) {
    env.enableCheckpointing(1_000);
    return IcebergChanges.from("lake", lake).include("lake.sales.*").startFromEarliest().stream(
            env, "lake-changes")
        .filter(event -> event.type() == EventType.PROPERTY_CHANGED)
        .keyBy(ChangeEvent::table)
        .map(
            event -> {
              PropertyChange change = event.data(PropertyChange.class);
              return event.table() + ": " + change.key() + " is now " + change.after();
            });
  }
}
