package dev.bergwatch.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.text.MaintenanceWords;
import dev.bergwatch.cli.command.Invocation;
import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.connectors.http.Receiver;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.MaintenanceGain;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceResolution;
import dev.bergwatch.model.event.MaintenanceStatement;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Trino writes tables, bergwatch says what to run, and Trino runs it. See {@code .ci/trino}. */
@Timeout(600)
class TrinoTrial {
  private static final String CATALOG = '"' + TrinoServer.CATALOG + '"';

  /** Each is inserted twice, which gives two small files in each partition. */
  private static final List<Case> CASES =
      List.of(
          new Case(
              "strings",
              6,
              "id int, s varchar",
              "'s'",
              "(1, 'eu'), (2, NULL), (3, ''), (4, 'it''s \"so\"'), (5, 'a\\b %_'), (6, U&'東京\\000A\\\\;--')"),
          new Case("it's a \"t\"", 1, "\"current_date\" int", "'\"current_date\"'", "(1)"),
          new Case(
              "days",
              4,
              "id int, ts timestamp(6) with time zone",
              "'day(ts)'",
              """
              (1, TIMESTAMP '2026-03-07 23:59:59.999999 UTC'), (2, TIMESTAMP '2026-03-08 00:00:00 UTC'),
              (3, TIMESTAMP '1969-12-31 12:00:00 UTC'), (4, NULL)"""),
          new Case(
              "hours_months",
              2,
              "ts timestamp(6), d date",
              "'hour(ts)', 'month(d)'",
              "(TIMESTAMP '2026-03-08 02:30:00', DATE '2026-12-31'), (TIMESTAMP '2026-03-08 03:00:00', DATE '2026-12-01')"),
          new Case(
              "years_buckets",
              2,
              "id int, d date",
              "'year(d)', 'bucket(id, 2)'",
              "(1, DATE '2025-12-31'), (3, DATE '2025-01-01'), (1, DATE '2026-01-01')"),
          new Case(
              "ranges",
              3,
              "id bigint, n int",
              "'truncate(id, 10)', 'truncate(n, 5)'",
              "(-1, 1), (0, 7), (9223372036854775807, 2147483647)"),
          new Case(
              "types",
              1,
              "b boolean, price decimal(9, 2), d date, ts timestamp(6) with time zone, raw varbinary",
              "'b', 'price', 'd', 'ts', 'raw'",
              "(true, -1.50, DATE '1500-02-28', TIMESTAMP '2026-01-31 01:02:03.000004 UTC', X'00ff')"),
          new Case("unpartitioned", 1, "id int", "", "(1)"));

  @TempDir static Path folder;
  private static Lake lake;
  private static TrinoServer trino;

  private record Case(String name, int requests, String columns, String spec, String rows) {}

  @BeforeAll
  static void start() throws IOException, ClassNotFoundException {
    lake = Lake.jdbc(folder.resolve("lake"));
    lake.create("other.first"); // Trino does not make the catalog's own tables.
    trino = new TrinoServer(Path.of(System.getenv("TRINO")), folder.resolve("trino"), lake);
    trino.run("CREATE SCHEMA " + CATALOG + ".db");
    trino.run("CREATE SCHEMA " + CATALOG + ".watched");
  }

  @AfterAll
  static void stop() {
    if (trino != null) {
      trino.close();
    }
    lake.close();
  }

  @Test
  void whatAWebhookGetsRewritesTheRequestedFilesAloneAndIsResolvedWithTheGain() {
    Map<String, List<JsonNode>> rows = new HashMap<>();
    for (Case each : CASES) {
      create("watched." + each.name, each.columns, each.spec, each.rows, each.rows);
    }
    create("watched.old_spec", "id int, s varchar", "'s'", "(1, 'eu'), (1, 'us')");
    run("watched.old_spec", "ALTER TABLE $t SET PROPERTIES partitioning = ARRAY['id']");
    createWithDeletes("watched.deletes", "");
    int expected = CASES.stream().mapToInt(Case::requests).sum() + 2;

    try (Receiver scheduler = new Receiver();
        RunningJob job = RunningJob.start(folder.resolve("job"), yaml(scheduler))) {
      List<ChangeEvent> requests = received(scheduler, EventType.MAINTENANCE_REQUESTED, expected);
      Map<String, MaintenanceGain> done = new HashMap<>();
      for (ChangeEvent event : requests) {
        rows.computeIfAbsent(event.subject(), table -> run(table, "SELECT * FROM $t"));
        MaintenanceRequest request = event.data(MaintenanceRequest.class);
        MaintenanceGain gain = perform(event.subject(), request.engines().get("trino"));
        assertThat(List.of(gain.filesBefore(), gain.filesAfter()))
            .as("%s", request)
            .containsExactly(request.files(), request.expectedFilesAfter());
        done.put(request.requestId(), gain);
      }

      assertThat(received(scheduler, EventType.MAINTENANCE_RESOLVED, expected))
          .map(event -> event.data(MaintenanceResolution.class))
          .allMatch(resolution -> resolution.reason() == MaintenanceResolution.Reason.CURED)
          .allSatisfy(each -> assertThat(each.gain()).isEqualTo(done.get(each.requestId())))
          .anyMatch(resolution -> resolution.gain().deleteFilesBefore() == 1);
      assertThat(job.printed())
          .filteredOn(event -> event.type() == EventType.MAINTENANCE_REQUESTED)
          .hasSize(expected);
    }
    rows.forEach(
        (table, before) ->
            assertThat(run(table, "SELECT * FROM $t")).containsExactlyInAnyOrderElementsOf(before));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          prefixes | varchar       | truncate(c, 3)  | 'abcd' | c LIKE 'abc%'           | truncated string
          cents    | decimal(4, 2) | truncate(c, 50) | 10.75  | c >= 10.50 AND c < 11.00 | truncated decimal
          uuids    | uuid          | c | UUID 'f79c3e09-677c-4bbd-a479-3f349cb785e7' | c = UUID 'f79c3e09-677c-4bbd-a479-3f349cb785e7' | uuid
          """)
  void wherePartitionsAreSaidToBeOutOfReachTrinoRefuses(
      String name, String type, String spec, String value, String where, String why) {
    create("db." + name, "c " + type, "'" + spec + "'", value, value);

    assertRefused("db." + name, where, why);
  }

  @Test
  void aPartitionIsOutOfReachWhileFilesOfASpecWithoutItsFieldRemain() {
    create("db.evolved", "id int, s varchar", "'s'", "(1, 'eu')");
    run("db.evolved", "ALTER TABLE $t SET PROPERTIES partitioning = ARRAY['s', 'id']");
    run("db.evolved", "INSERT INTO $t VALUES (1, 'eu')");
    run("db.evolved", "INSERT INTO $t VALUES (1, 'eu')");

    assertRefused("db.evolved", "s = 'eu' AND id = 1", "files of a spec without");
  }

  @Test
  void aWhereLeavesTheAppliedDeleteFileToARequestThatTrinoCannotServe() {
    createWithDeletes("db.dangling", "'s'");
    MaintenanceStatement statement = request("db.dangling").engines().get("trino");
    assertThat(statement.note()).contains("may leave their files");

    assertThat(perform("db.dangling", statement))
        .extracting("filesBefore", "deleteFilesBefore")
        .containsExactly(1L, 0L);

    assertThat(run("db.dangling", "SELECT * FROM $t")).hasSize(2);
    assertThat(request("db.dangling").engines().get("trino").whyNot())
        .contains("delete files alone");
  }

  @Test
  void expiryRemovesTheRequestedSnapshotsAndKeepsATaggedOne() {
    create("db.aged", "id int", "'id'", "(1)");
    TestTable table = lake.load("db.aged");
    long tagged = table.snapshotId();
    table.table().manageSnapshots().createTag("audit", tagged).commit();
    run("db.aged", "INSERT INTO $t VALUES (2)");
    run("db.aged", "INSERT INTO $t VALUES (3)");
    table = lake.load("db.aged");
    table.set("history.expire.max-snapshot-age-ms", "1");
    int before = table.snapshotIds().size();
    MaintenanceRequest request = request("db.aged");
    MaintenanceStatement statement = request.engines().get("trino");
    assertThatThrownBy(() -> trino.run(statement.sql())).hasMessageContaining("minimum retention");

    trino.run(MaintenanceWords.steps(statement));

    assertThat(lake.load("db.aged").snapshotIds())
        .hasSize(before - (int) request.files())
        .containsExactlyInAnyOrder(tagged, table.snapshotId());
    assertThat(health("db.aged").get("items")).isEmpty();
  }

  @Test
  void thisTrinoParsesTheStatementForManifestsAndIsTooOldForIt() {
    create("db.manifests", "id int", "'id'", "(1)", "(2)");
    lake.load("db.manifests").set("bergwatch.maintenance.min-small-manifests", "2");
    MaintenanceStatement statement = request("db.manifests").engines().get("trino");

    assertThat(statement.note()).contains("Trino 470");
    assertThatThrownBy(() -> trino.run(statement.sql())).hasMessageContaining("not registered");
  }

  @Test
  void healthNamesTrinoAsTheCause() {
    create("db.trickle", "id int", "", "(1)", "(2)", "(3)");

    JsonNode cause = health("db.trickle").at("/causes/0");

    assertThat(cause.at("/writer/engine").asText()).isEqualTo("trino");
    assertThat(cause.get("files").asInt()).isEqualTo(3);
    assertThat(cause.at("/cures/0/advice").asText()).contains("Commit less often");
  }

  private static void assertRefused(String table, String where, String why) {
    assertThat(request(table).engines().get("trino").whyNot()).contains(why);
    assertThatThrownBy(() -> run(table, "ALTER TABLE $t EXECUTE optimize WHERE " + where))
        .hasMessageContaining("Unexpected FilterNode");
  }

  /** Runs the statement, and gives what it did by Iceberg's own reader. */
  private static MaintenanceGain perform(String table, MaintenanceStatement statement) {
    List<ContentFile<?>> before = live(lake.load(table));
    trino.run(MaintenanceWords.steps(statement));
    List<ContentFile<?>> after = live(lake.load(table));
    long[] gone = totals(before, after);
    long[] made = totals(after, before);
    System.out.println(gone[0] + " into " + made[0] + ": " + statement.sql());
    return new MaintenanceGain(gone[0], made[0], gone[1], made[1], gone[2], made[2]);
  }

  /** The data files, bytes and delete files of those that are not among the others. */
  private static long[] totals(List<ContentFile<?>> files, List<ContentFile<?>> others) {
    long[] totals = new long[3];
    for (ContentFile<?> file : files) {
      if (!TestTable.paths(others).contains(file.location())) {
        totals[file instanceof DataFile ? 0 : 2]++;
        totals[1] += file.fileSizeInBytes();
      }
    }
    return totals;
  }

  private static List<ContentFile<?>> live(TestTable table) {
    return table.liveFiles(table.snapshotId());
  }

  private static List<ChangeEvent> received(Receiver scheduler, EventType type, int count) {
    List<ChangeEvent> events = new ArrayList<>();
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              events.clear();
              for (String body : scheduler.accepted("/jobs")) {
                EventSchemas.check(body);
                events.add(ChangeEvent.parse(body.getBytes(StandardCharsets.UTF_8)));
              }
              events.removeIf(event -> event.type() != type);
              assertThat(events).hasSize(count);
            });
    return events;
  }

  private static MaintenanceRequest request(String table) {
    JsonNode items = health(table).get("items");
    assertThat(items).hasSize(1);
    return EventJson.mapper().convertValue(items.get(0), MaintenanceRequest.class);
  }

  private static JsonNode health(String table) {
    Path config =
        RunningJob.configuration(folder, lake.yaml() + "maintenance: {min-input-files: 2}\n");
    return Invocation.of(
            "health",
            "lake." + table,
            "-c",
            config,
            "--trino-catalog",
            TrinoServer.CATALOG,
            "--json")
        .json();
  }

  private static String yaml(Receiver scheduler) {
    return lake.yaml()
        + RunningJob.QUICK_WATCH
        + """
          include: [lake.watched.*]
        maintenance: {settle: 0s, min-input-files: 2, max-checks-per-second: 50, trino-catalog: %s}
        alerts:
          webhooks: {name: jobs, url: "%s", events: maintenance}
        """
            .formatted(TrinoServer.CATALOG, scheduler.url("/jobs"));
  }

  private static void create(String table, String columns, String spec, String... inserts) {
    String location =
        folder.resolve("table" + Integer.toHexString(table.hashCode())).toUri().toString();
    run(
        table,
        "CREATE TABLE $t (%s) WITH (partitioning = ARRAY[%s], location = '%s')"
            .formatted(columns, spec, location));
    for (String rows : inserts) {
      run(table, "INSERT INTO $t VALUES " + rows);
    }
  }

  /** No file is small by its target, so Trino must pick the one that it has for its deletes. */
  private static void createWithDeletes(String name, String spec) {
    create(name, "id int, s varchar", spec, "(1, 'eu'), (2, 'eu'), (3, 'eu')");
    TestTable table = lake.load(name);
    table.set("write.target-file-size-bytes", "" + 6 * live(table).get(0).fileSizeInBytes() / 5);
    run(name, "DELETE FROM $t WHERE id = 1");
  }

  private static List<JsonNode> run(String table, String sql) {
    String name = '"' + table.replace("\"", "\"\"").replace(".", "\".\"") + '"';
    return trino.run(sql.replace("$t", CATALOG + "." + name));
  }
}
