package dev.bergwatch.job.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.kafka.Topics;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.PartitionPublished;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SnapshotCompleted;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.VersionAttributed;
import dev.bergwatch.model.event.VersionCompleted;
import dev.bergwatch.model.event.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Types;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends 400 days of a lake's events to Kafka, in the forms and the mix that the job gives them. No
 * table is behind them, since making so many commits would take days.
 */
final class LakeHistory {
  /** This one gets a twentieth of all commits, as a streaming table does. */
  static final int BUSIEST = 0;

  private static final long SPAN_MS = Duration.ofDays(399).toMillis();
  private static final int COLUMNS_WITH_TOTALS = 5;
  private static final Writer SPARK = new Writer("spark", "4.1.2", "app-1", "nightly", null, null);
  private static final JsonNode SCHEMA =
      EventJson.tree(
          SchemaParser.toJson(
              new Schema(
                  IntStream.rangeClosed(1, 20)
                      .mapToObj(
                          id ->
                              Types.NestedField.optional(id, "column_" + id, Types.LongType.get()))
                      .toList())));

  private final KafkaProducer<String, byte[]> producer;
  private final int[] commitsOf;
  private final Random random = new Random(1);
  private final long startMs = System.currentTimeMillis() - SPAN_MS;
  private final Multiset<Topic> sent = EnumMultiset.create(Topic.class);

  LakeHistory(KafkaProducer<String, byte[]> producer, int tables) {
    this.producer = producer;
    this.commitsOf = new int[tables];
  }

  static String name(int table) {
    return "lake." + subject(table);
  }

  static String actor(int table) {
    return "etl-" + table % 200;
  }

  /** Returns how many records each topic got. */
  Multiset<Topic> send(int changes) {
    for (int table = 0; table < commitsOf.length; table++) {
      discover(table);
    }
    while (sent.count(Topic.CHANGES) < changes) {
      long timeMs = startMs + SPAN_MS * sent.count(Topic.CHANGES) / changes;
      commit(random.nextInt(20) == 0 ? BUSIEST : random.nextInt(commitsOf.length), timeMs);
    }
    producer.flush();
    return sent;
  }

  /** A fifth of the tables break a policy, and a tenth need maintenance. */
  private void discover(int table) {
    EventScope scope = scope(table, startMs);
    Map<String, String> properties = new TreeMap<>(Map.of("write.format.default", "parquet"));
    if (table % 5 == 1) {
      alert(scope, "has-owner", "warning", "owner must be set, but is not set", true);
    } else {
      properties.put("owner", "team-" + table % 50);
    }
    JsonNode none = EventJson.tree("{\"fields\":[]}");
    change(
        scope,
        EventType.TABLE_DISCOVERED,
        new TableBaseline(
            2,
            location(table),
            properties,
            SCHEMA,
            none,
            none,
            Map.of(),
            null,
            null,
            null,
            null,
            null,
            null));
    if (table % 10 == 0) {
      MaintenanceRequest request =
          new MaintenanceRequest(
              Fingerprint.of(table).toString(),
              1,
              MaintenanceAction.REWRITE_DATA_FILES,
              "1",
              0,
              Map.of(),
              List.of(MaintenanceRequest.Reason.SMALL_FILES),
              40,
              1 << 28,
              1,
              random.nextInt(100_000) / 100.0,
              "CALL lake.system.rewrite_data_files(table => '" + name(table) + "')",
              Map.of());
      send(Topic.MAINTENANCE, scope.event(EventType.MAINTENANCE_REQUESTED, request));
    }
  }

  private void commit(int table, long timeMs) {
    int number = ++commitsOf[table];
    EventScope scope = scope(table, timeMs);
    String id = Long.toString(Fingerprint.of(table, number).high() >>> 1);
    if (random.nextInt(50) == 0) {
      String key = random.nextInt(1000) == 0 ? "gc.enabled" : "comment";
      change(
          scope,
          EventType.PROPERTY_CHANGED,
          new PropertyChange(key, PropertyChange.Kind.UPDATED, "old", "v" + number, false));
      alert(scope, "comment-changed", "info", key + " changed", false);
    }
    SnapshotInfo snapshot = snapshot(id, number, timeMs);
    List<ColumnTotal> totals =
        IntStream.rangeClosed(1, COLUMNS_WITH_TOTALS)
            .mapToObj(
                column ->
                    new ColumnTotal(
                        column,
                        "column_" + column,
                        "long",
                        1000,
                        1000L,
                        0L,
                        null,
                        1000,
                        "1",
                        "" + number,
                        null,
                        0,
                        0))
            .toList();
    change(scope, EventType.SNAPSHOT_ADDED, snapshot);
    change(scope, EventType.SNAPSHOT_COMPLETED, new SnapshotCompleted(id, 1, 0, true, "1"));
    change(
        scope,
        EventType.PARTITION_PUBLISHED,
        new PartitionPublished(
            id, "append", 0, Map.of(), 1, 1000, 1 << 20, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    change(
        scope,
        EventType.SNAPSHOT_PUBLISHED,
        snapshot
            .published(true, null)
            .withTotals(1000, totals, List.of(location(table) + "/data/" + id + ".parquet")));
    change(
        scope,
        EventType.REF_CHANGED,
        new RefChange("main", "branch", "1", id, RefChange.Kind.ADVANCED, null, null));
    change(
        scope,
        EventType.VERSION_COMPLETED,
        new VersionCompleted(scope.metadataFile(), id, false, null));
    change(
        scope,
        EventType.VERSION_ATTRIBUTED,
        new VersionAttributed(actor(table), VersionAttributed.Evidence.HOOK));
    lineage(table, timeMs);
  }

  private static SnapshotInfo snapshot(String id, int number, long timeMs) {
    Map<String, String> summary =
        Map.of(
            "added-data-files", "1",
            "added-records", "1000",
            "added-files-size", "1048576",
            "total-data-files", "" + (1 + number % 5000),
            "total-delete-files", "0",
            "total-records", "" + 1000L * number,
            "total-files-size", "" + 1048576L * number);
    return new SnapshotInfo(
        id,
        "1",
        number,
        EventJson.time(timeMs),
        "append",
        summary,
        List.of("main"),
        SPARK,
        null,
        null,
        null,
        null,
        null);
  }

  private void lineage(int table, long timeMs) {
    String run =
        """
        {"eventType":"COMPLETE","eventTime":"%s","job":{"name":"spark:nightly.%s"},\
        "inputs":[{"namespace":"s3://lake","name":"%s"}],\
        "outputs":[{"namespace":"s3://lake","name":"%s","facets":{"schema":%s}}]}"""
            .formatted(
                EventJson.time(timeMs), name(table), subject(table / 2), subject(table), SCHEMA);
    send(Topic.LINEAGE, name(table), run.getBytes(UTF_8));
  }

  private void alert(
      EventScope scope, String rule, String severity, String message, boolean standing) {
    String alertId = Fingerprint.of(scope.key(), rule).toString();
    Alert alert =
        new Alert(
            rule, severity, message, alertId, null, standing, null, null, null, null, 1, !standing,
            null, null, null);
    send(Topic.ALERTS, scope.event(EventType.ALERT_RAISED, alert));
  }

  private EventScope scope(int table, long timeMs) {
    UUID version = new UUID(random.nextLong(), random.nextLong());
    String file =
        location(table) + "/metadata/" + commitsOf[table] + "-" + version + ".metadata.json";
    return new EventScope(
        "" + table, "lake", subject(table), new UUID(0, table).toString(), file, timeMs, file);
  }

  private void change(EventScope scope, EventType type, EventData data) {
    send(Topic.CHANGES, scope.event(type, data));
  }

  private void send(Topic topic, Event event) {
    send(topic, event.key(), event.json());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // What was stored is counted in the end.
  private void send(Topic topic, String key, byte[] json) {
    producer.send(new ProducerRecord<>(Topics.DEFAULT.nameOf(topic), key, json));
    sent.add(topic);
  }

  private static String subject(int table) {
    return "space_" + table % 100 + ".table_" + table;
  }

  private static String location(int table) {
    return "s3://lake/" + subject(table);
  }
}
