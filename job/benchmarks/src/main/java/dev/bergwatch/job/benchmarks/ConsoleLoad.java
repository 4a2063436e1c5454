package dev.bergwatch.job.benchmarks;

import static org.awaitility.Awaitility.await;

import com.google.common.base.Verify;
import com.google.common.collect.Multiset;
import com.google.common.math.Quantiles;
import dev.bergwatch.cli.demo.EmbeddedBroker;
import dev.bergwatch.connectors.kafka.KafkaCluster;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * {@code bergwatch console} stores 10,000,000 changes of 100,000 tables, and then serves its pages.
 */
final class ConsoleLoad {
  private static final int REQUESTS = 40;

  private final Bench bench;
  private final int tables;
  private final HttpClient http = HttpClient.newHttpClient();
  private final int port = Loopback.freePort();

  private ConsoleLoad(Bench bench) throws IOException {
    this.bench = bench;
    this.tables = bench.scaled(100_000);
  }

  /** The database is kept, for a look at the pages. */
  static void onSqlite(Bench bench) throws Exception {
    Path folder = bench.kept("console");
    Bench.delete(folder);
    new ConsoleLoad(bench)
        .run(
            "jdbc:sqlite:" + Files.createDirectories(folder).resolve("console.db"),
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
  }

  static void onPostgres(Bench bench) throws Exception {
    try (Postgres postgres =
        new Postgres("--fsync=on", "--shared_buffers=2GB", "--max_wal_size=8GB")) {
      new ConsoleLoad(bench)
          .run(
              postgres.uri() + "?user=" + Postgres.OWNER,
              "SELECT pg_database_size(current_database())");
    }
  }

  private void run(String database, String sizeQuery) throws Exception {
    try (EmbeddedBroker broker = EmbeddedBroker.start(bench.scratch("kafka"))) {
      Multiset<Topic> sent = fill(KafkaSettings.of(broker.bootstrapServers()));
      Path config =
          Files.writeString(
              bench.scratch("bergwatch.yaml"),
              """
              kafka: {bootstrap.servers: "%s"}
              alerts: {freshness: [{name: daily, within: 1d}]}
              console: {port: %d, database: "%s"}
              """
                  .formatted(broker.bootstrapServers(), port, database));
      JobProcess console =
          new JobProcess(Launch.bergwatch("-Xmx512m", "console", "--config", config.toString()));
      try {
        await()
            .atMost(Duration.ofMinutes(5))
            .until(() -> console.log().contains("console is at") || !console.isAlive());
        try (Connection connection = DriverManager.getConnection(database)) {
          storing(connection, console, sent.size() - sent.count(Topic.LINEAGE));
          bench.note("the database: %,d MB", count(connection, sizeQuery) >> 20);
          Bench.expect(
              "tables", tables, count(connection, "SELECT count(*) FROM tables WHERE described"));
        }
        pages();
        bench.note("live heap: %d MB", console.heapBytes() >> 20);
      } finally {
        console.stop();
      }
    }
  }

  private Multiset<Topic> fill(KafkaSettings kafka) {
    try (KafkaCluster cluster = KafkaCluster.connect(kafka)) {
      cluster.ensureTopics(List.of(Topic.values()));
    }
    Properties properties = kafka.clientProperties();
    properties.putAll(Map.of("compression.type", "lz4", "batch.size", "32768", "linger.ms", "5"));
    try (var producer =
        new KafkaProducer<>(properties, new StringSerializer(), new ByteArraySerializer())) {
      return new LakeHistory(producer, tables).send(bench.scaled(10_000_000));
    }
  }

  /** The rate falls as the indexes grow, so the last tenth is timed apart. */
  private void storing(Connection database, JobProcess console, long events) throws SQLException {
    long start = System.nanoTime();
    long beforeLast = awaitStored(database, console, events * 9 / 10);
    long lastStart = System.nanoTime();
    awaitStored(database, console, events);
    double all = events / Bench.secondsSince(start);
    double last = (events - beforeLast) / Bench.secondsSince(lastStart);
    Bench.expect("events", events, count(database, "SELECT count(*) FROM events"));
    bench.target(
        Math.min(all, last) >= 10_000,
        "%,d events stored at %,.0f a second, the last tenth at %,.0f (at least 10,000)",
        events,
        all,
        last);
  }

  private static long awaitStored(Connection database, JobProcess console, long events) {
    return await()
        .atMost(Duration.ofHours(1))
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(250))
        .failFast(
            () ->
                Verify.verify(
                    console.isAlive() && !console.log().contains("WARN"), "%s", console.log()))
        .until(() -> count(database, "SELECT last_seq FROM progress"), stored -> stored >= events);
  }

  private void pages() throws IOException, InterruptedException {
    Random random = new Random(2);
    double slowest = 0;
    for (String view : views()) {
      double[] millis = new double[REQUESTS];
      for (int i = 0; i < REQUESTS; i++) {
        int table = random.nextInt(tables);
        String path =
            view.replace("TABLE", LakeHistory.name(table))
                .replace("ACTOR", LakeHistory.actor(table))
                .replace("DAYS", random.nextInt(390) + "d");
        long start = System.nanoTime();
        HttpRequest request =
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
        int status = http.send(request, HttpResponse.BodyHandlers.ofString()).statusCode();
        millis[i] = 1000 * Bench.secondsSince(start);
        Bench.expect("as the status of " + path, 200, status);
      }
      double p95 = Quantiles.percentiles().index(95).compute(millis);
      bench.note("p95 %4.0f ms  %s", p95, view);
      slowest = Math.max(slowest, p95);
    }
    bench.target(slowest <= 300, "the slowest view has a p95 of %.0f ms (at most 300)", slowest);
  }

  private static List<String> views() {
    return """
        /
        /tables
        /tables?q=table_12
        /tables?property=owner&value=team-7&sort=size
        /tables?value=-&sort=last-commit
        /tables?sort=property
        /tables?sort=size
        /tables?sort=alerts
        /tables/TABLE
        /tables/BUSIEST
        /changes
        /changes?before=DAYS
        /changes?before=DAYS&routine=true
        /changes?table=TABLE
        /changes?table=BUSIEST&type=schema.changed,property.changed
        /changes?table=BUSIEST&actor=nobody
        /changes?property=gc.enabled
        /changes?actor=ACTOR&before=DAYS
        /changes?actor=ACTOR&property=comment
        /alerts
        /alerts?state=past
        /alerts?table=TABLE
        /alerts?rule=has-owner&severity=critical
        /maintenance
        /api/v1/status
        /api/v1/tables
        /api/v1/changes?table=TABLE&type=snapshot.published"""
        .replace("BUSIEST", LakeHistory.name(LakeHistory.BUSIEST))
        .lines()
        .toList();
  }

  private static long count(Connection database, String sql) throws SQLException {
    try (Statement statement = database.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getLong(1);
    }
  }
}
