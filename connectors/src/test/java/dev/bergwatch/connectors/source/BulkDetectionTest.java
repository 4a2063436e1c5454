package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.source.config.PollingSettings;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.TableFilter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A JDBC catalog on S3, whose idle tables cost one query between them. */
class BulkDetectionTest {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final int TABLES = 12;

  @TempDir Path folder;
  private final S3Server s3 = S3Server.shared();
  private Lake lake;
  private DrivenSource source;

  @BeforeEach
  void create() {
    lake = Lake.jdbc(folder, s3);
    IntStream.range(0, TABLES).forEach(i -> lake.create("db.t" + i));
    source = new DrivenSource(lake);
    source.poll(SECOND, 200, Duration.ofHours(1));
    source.stepMs = 100;
  }

  @AfterEach
  void close() {
    source.close();
    lake.close();
  }

  @Test
  void onlyATableWhosePointerMovedIsPolled() {
    source.start().untilCaughtUp().runFor(Duration.ofSeconds(3));
    long polls = polls();
    source.runFor(MINUTE);
    assertThat(polls()).isEqualTo(polls);
    assertThat(source.metrics.value("oldestPollAgeMs")).isLessThan(1_500);

    lake.load("db.t7").set("a", "1");
    assertThat(source.runFor(Duration.ofMillis(1_300)).story()).endsWith("property.changed db.t7");
    source.runFor(MINUTE);
    assertThat(polls()).isEqualTo(polls + 1);
  }

  @Test
  void switchedOffEachTableIsPolled() {
    source.watch =
        new WatchSettings(
            TableFilter.ALL,
            source.watch.tail(),
            source.watch.overrides(),
            new PollingSettings(SECOND, 200, MINUTE, MINUTE, Duration.ZERO, false));
    source.start().untilCaughtUp().runFor(Duration.ofSeconds(10));
    assertThat(polls()).isGreaterThanOrEqualTo(9 * TABLES);
  }

  @Test
  void sweepsThatWouldBeSlowerThanPollingGiveWayToIt() {
    source.watch = DrivenSource.watching(List.of("lake.db.t0"), List.of());
    // A quarter of this budget is a sweep every four seconds.
    source.poll(SECOND, 1, MINUTE);
    source.parallelism = 1;
    source.start().untilCaughtUp().runFor(Duration.ofSeconds(20));
    long polls = polls();
    source.runFor(Duration.ofSeconds(10));
    assertThat(polls() - polls).isBetween(5L, 10L);
  }

  @Test
  void aSweepFindsCreatesRenamesAndDropsWithoutWaitingForAListing() {
    source.start().untilCaughtUp();
    lake.create("db.fresh");
    lake.rename("db.t1", "archive.t1");
    lake.drop("db.t2");
    assertThat(source.runFor(Duration.ofSeconds(10)).story().stream().skip(TABLES))
        .containsExactlyInAnyOrder(
            "table.created db.fresh", "table.renamed archive.t1", "table.dropped db.t2");

    long polls = polls();
    source.runFor(MINUTE);
    assertThat(polls()).as("the new names are swept too").isEqualTo(polls);
  }

  @Test
  void aRestartOrAFailoverReadsOnlyTheStorageOfTablesThatChanged() {
    source.start().untilCaughtUp().runFor(SECOND).kill();
    lake.load("db.t3").set("a", "1");
    s3.traffic().reset();
    source.parallelism = 3;
    source.start().untilCaughtUp().runFor(SECOND).failReaders();
    source.runFor(Duration.ofSeconds(3));
    long polls = polls();
    source.runFor(MINUTE);

    assertThat(source.story().stream().skip(TABLES)).containsExactly("property.changed db.t3");
    assertThat(s3.traffic().requests("."))
        .isNotEmpty()
        .allMatch(request -> request.line().contains("/t3/"));
    assertThat(polls()).isEqualTo(polls);
  }

  @Test
  void aSweepIsProofOfFreshness() {
    source.ticked = Glob.all(List.of("lake.db.t0"));
    source.start().untilCaughtUp().runFor(Duration.ofSeconds(3));
    long polls = polls();
    source.runFor(Duration.ofSeconds(10));

    assertThat(polls()).isEqualTo(polls);
    assertThat(source.all(EventType.TABLE_CURRENT))
        .allMatch(signal -> signal.subject().equals("db.t0"))
        .last()
        .matches(signal -> signal.time().toEpochMilli() > source.nowMs() - 1_500);
  }

  @Test
  void anOutageIsNoticedAndSweepsTakeOverAgainAfterIt() throws SQLException {
    source.ticked = Glob.all(List.of("*"));
    source.start().untilCaughtUp().runFor(Duration.ofSeconds(3));
    sql("ALTER TABLE iceberg_tables RENAME TO away");
    long outageMs = source.nowMs();
    source.untilTold("table.failed db.t0");
    assertThat(source.all(EventType.TABLE_CURRENT))
        .allMatch(signal -> signal.time().toEpochMilli() <= outageMs);

    sql("ALTER TABLE away RENAME TO iceberg_tables");
    source.untilTold("table.recovered db.t0").runFor(MINUTE);
    long polls = polls();
    lake.load("db.t0").set("a", "1");
    assertThat(source.runFor(MINUTE).story())
        .endsWith("property.changed db.t0")
        .noneMatch(line -> line.contains("dropped"));
    assertThat(polls()).isEqualTo(polls + 1);
  }

  private void sql(String statement) throws SQLException {
    try (Connection database = DriverManager.getConnection(lake.properties().get("uri"));
        Statement sql = database.createStatement()) {
      sql.execute(statement);
    }
  }

  private long polls() {
    return source.metrics.count("polls");
  }
}
