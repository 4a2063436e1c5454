package dev.bergwatch.analysis.alerts;

import static dev.bergwatch.connectors.testing.Clicks.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.testing.Clicks;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PartitionLate;
import dev.bergwatch.model.event.PartitionReady;
import dev.bergwatch.model.event.VersionCompleted;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadinessTest extends LakeTest {
  private static final Instant FUTURE = Instant.parse("2999-01-01T00:00:00Z");

  private Clicks clicks;
  private Watched watched;
  private int told;

  @BeforeEach
  void createClicks() {
    clicks = Clicks.create(lake, "web.clicks");
  }

  @Test
  void aWatermarkClosesEachHourOnceTheEmptyOnesToo() {
    watchBy("by: watermark");
    clicks.appendThrough("2026-01-31T01:59:59Z", clicks.file(at("01:10"), 5));
    clicks.append(clicks.file(at("01:20"), 6), clicks.file(at("03:10"), 7));
    assertThat(news()).isEmpty();

    clicks.appendThrough("2026-01-31T04:00Z", clicks.file(at("04:10"), 1));
    assertThat(news()).containsExactly("ready 01 11", "ready 02 0", "ready 03 7");
    assertThat(watched.last().decode().data())
        .isEqualTo(
            new PartitionReady(
                Map.of("ts_hour", "2026-01-31-03"),
                "2026-01-31T03:00:00.000Z",
                "2026-01-31T04:00:00.000Z",
                7,
                true,
                "" + clicks.table().snapshotId(),
                "watermark",
                "2026-01-31T04:00:00.000Z",
                false));

    clicks.appendThrough(at("02:00"), clicks.file(at("01:30"), 2), clicks.file(at("01:40"), 1));
    clicks.appendThrough(at("04:30"), clicks.file(at("00:30"), 4));
    assertThat(news()).containsExactly("late 01 3", "late 00 4");
  }

  @Test
  void aCompactionOrAnUpdateIsNeitherLateNorCountedTwice() {
    watchBy("by: watermark");
    DataFile first = clicks.file(at("01:10"), 5);
    DataFile second = clicks.file(at("02:10"), 5);
    DataFile compacted = clicks.file(at("01:10"), 5);
    clicks.appendThrough(at("02:00"), first, second);
    clicks
        .table()
        .table()
        .newRewrite()
        .deleteFile(first)
        .deleteFile(second)
        .addFile(compacted)
        .addFile(clicks.file(at("02:10"), 5))
        .commit();
    clicks
        .table()
        .table()
        .newOverwrite()
        .deleteFile(compacted)
        .addFile(clicks.file(at("01:10"), 5))
        .commit();
    clicks.appendThrough(at("03:00"));
    assertThat(news()).containsExactly("ready 01 5", "ready 02 5");
  }

  @Test
  void aWatermarkOrRowsFromTheFutureCloseNothing() {
    watchBy("by: watermark");
    clicks.appendThrough(FUTURE, clicks.file(at("01:10"), 5), clicks.file(FUTURE, 1));
    assertThat(news()).isEmpty();

    watched.configure("readiness: {by: bounds, delay: 0s}");
    clicks.append(clicks.file(FUTURE, 1));
    clicks.append(clicks.file(FUTURE, 1), clicks.file(at("01:50"), 1));
    assertThat(news()).isEmpty();
  }

  @Test
  void boundsGoByEachCommitsEarliestRowLessTheDelay() {
    watchBy("by: bounds, delay: 10m");
    clicks.append(clicks.file(at("01:50"), 5), clicks.file(at("02:30"), 5));
    clicks.append(clicks.file(at("02:09"), 1));
    assertThat(news()).isEmpty();
    clicks.append(clicks.file(at("02:10"), 1));
    assertThat(news()).containsExactly("ready 01 5");
  }

  @Test
  void aPropertyCountsAfterTheRowsOfItsOwnVersion() {
    watchBy("by: watermark, property: done, delay: 1h");
    Transaction both = clicks.table().table().newTransaction();
    both.updateProperties().set("done", "" + at("03:00").toEpochMilli()).commit();
    both.newAppend().appendFile(clicks.file(at("01:10"), 5)).commit();
    both.commitTransaction();
    assertThat(news()).containsExactly("ready 01 5");
  }

  @Test
  void quietNeedsAPollThatFoundNothingAndTakesNoOutageForEmptyHours() {
    watchBy("by: quiet, delay: 1h");
    clicks.append(clicks.file(at("01:10"), 5), clicks.file(at("03:10"), 1), clicks.file(FUTURE, 1));
    assertThat(news()).isEmpty();
    watched.currentIn(Duration.ofMinutes(59));
    assertThat(news()).isEmpty();
    watched.currentIn(Duration.ofMinutes(61));
    assertThat(news()).containsExactly("ready 01 5", "ready 02 0", "ready 03 1");
  }

  @Test
  void aStrayRowWhoseHourHasComeDoesNotCloseAnOutage() {
    watchBy("by: quiet, delay: 1m");
    Instant now = Instant.now();
    clicks.append(clicks.file(now, 5), clicks.file(now.plus(Duration.ofHours(5)), 1));
    watched.poll();
    watched.currentIn(Duration.ofHours(9));
    assertThat(news()).singleElement().asString().endsWith(" 5");
  }

  @Test
  void whatWasQuietBeforeTheTableWasWatchedIsHistory() {
    clicks.append(clicks.file(at("01:10"), 5));
    watched =
        new Watched(lake, clicks.table(), Start.EARLIEST, "readiness: {by: quiet, delay: 0s}");
    watched.poll();
    watched.endHistory();
    assertThat(watched.last().decode().data(PartitionReady.class).historical()).isTrue();
  }

  @Test
  void anUpdateMovesNoBoundsAndOpensNoPeriod() {
    DataFile old = clicks.file(at("00:10"), 5);
    clicks.append(old);
    watchBy("by: bounds, delay: 0s");
    DataFile newest = clicks.file(at("12:10"), 5);
    clicks
        .table()
        .table()
        .newOverwrite()
        .deleteFile(old)
        .addFile(clicks.file(at("00:10"), 5))
        .commit();
    clicks.append(clicks.file(at("09:10"), 5), newest);
    clicks
        .table()
        .table()
        .newOverwrite()
        .deleteFile(newest)
        .addFile(clicks.file(at("12:10"), 5))
        .commit();
    assertThat(news()).isEmpty();
  }

  @Test
  void aPropertyFromTheFutureDoesNotPassWithALaterVersion() {
    watchBy("property: done");
    clicks.append(clicks.file(at("01:10"), 5));
    clicks.table().set("done", Instant.now().plus(Duration.ofHours(3)).toString());
    watched.poll();
    watched.nextDay(EventType.VERSION_COMPLETED, new VersionCompleted(null, "1", false, null));
    assertThat(news()).isEmpty();
  }

  @Test
  void theHourThatAZoneSkipsIsTheNextOne() {
    watched = watch("readiness: {property: done, zone: Europe/Berlin}");
    orders.append("2026-03-29-02", 1);
    orders.append("2026-03-29-03", 1);
    orders.set("done", "2026-03-29T04:00");
    assertThat(news()).containsExactly("ready 03 20");
  }

  @Test
  void aMissedDeadlineStandsUntilThePartitionIsReady() {
    watchBy("deadline: 1h, severity: critical");
    clicks.appendThrough(at("01:30"), clicks.file(at("01:10"), 5));
    assertThat(watched.poll()).isEmpty();

    Alert overdue = watched.currentIn(Duration.ZERO).get(0);
    assertThat(overdue.message())
        .isEqualTo(
            "ts_hour=2026-01-31-01 is not ready 1h after its end: the data has reached 2026-01-31T01:30:00.000Z");
    assertThat(List.of(overdue.rule(), overdue.severity(), overdue.standing()))
        .isEqualTo(List.of("partition-not-ready", "critical", true));
    assertThat(watched.currentIn(Duration.ofSeconds(1))).isEmpty();

    clicks.appendThrough(at("02:00"));
    assertThat(watched.poll()).extracting(Alert::alertId).containsExactly(overdue.alertId());
    assertThat(watched.state.standing).isEmpty();
  }

  @Test
  void aStrayRowOrABackfillOfUnwatchedTimeOpensNoFloodOfEmptyHours() {
    clicks.append(clicks.file(at("20:00"), 1));
    watchBy("by: watermark");
    clicks.appendThrough(
        at("22:00"),
        clicks.file(Instant.EPOCH, 1),
        clicks.file(at("05:00").minus(Duration.ofDays(9)), 2),
        clicks.file(at("21:00"), 3));
    assertThat(news())
        .containsExactly("ready 00 1 incomplete", "ready 05 2 incomplete", "ready 21 3 incomplete");
  }

  @Test
  void afterARollbackTheCountIsInDoubtAndNothingIsRepeated() {
    watchBy("by: watermark");
    clicks.append(clicks.file(at("01:10"), 5));
    long kept = clicks.table().snapshotId();
    clicks.appendThrough(at("02:00"), clicks.file(at("02:10"), 5));
    clicks.table().rollBackTo(kept);
    clicks.appendThrough(at("03:00"));
    assertThat(news()).containsExactly("ready 01 5", "ready 02 5 incomplete");
  }

  @Test
  void aNewSpecGoesOnInItsOwnPeriods() {
    watchBy("by: watermark");
    clicks.appendThrough(at("23:00"), clicks.file(at("22:10"), 5));
    clicks
        .table()
        .table()
        .updateSpec()
        .removeField("ts_hour")
        .addField(Expressions.day("ts"))
        .commit();
    clicks.appendThrough("2026-02-02T00:00Z", clicks.file(at("23:10"), 2));
    assertThat(news()).containsExactly("ready 22 5", "ready 31 2", "ready 01 0");
  }

  @Test
  void textPartitionsTakeAPatternAndAZoneWithItsShortDays() {
    watched = watch("readiness: {property: done, pattern: yyyyMMdd, zone: Europe/Berlin}");
    orders.append("20260329", 1);
    orders.set("done", "2026-03-30T00:00:00+02:00");
    assertThat(news()).containsExactly("ready 29 10");
    assertThat(watched.last().decode().data(PartitionReady.class))
        .extracting(PartitionReady::start, PartitionReady::end)
        .containsExactly("2026-03-28T23:00:00.000Z", "2026-03-29T22:00:00.000Z");
  }

  @Test
  void aTableWithoutTimesOrWithAWatermarkThatIsNoneIsToldOnce() {
    watched = watch("readiness: {property: done}");
    orders.append(1);
    orders.set("done", "yesterday");
    orders.append(1);
    assertThat(watched.poll()).extracting(Alert::item).containsExactly("partition", "done");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          by: idle                        | watermark
          pattern: yyyy-mm-dd             | a pattern of yyyy, MM, dd and HH
          pattern: MM-dd                  | a pattern of yyyy, MM, dd and HH
          zone: Berlin                    | a time zone such as
          property: a, summary-key: b     | a watermark has one place
          summary-key: my-token           | its watermark is masked
          """)
  void aMistakeIsRefusedWithItsFix(String entry, String problem) {
    assertThatThrownBy(() -> watchBy(entry)).hasMessageContaining(problem);
  }

  private void watchBy(String entry) {
    watched = new Watched(lake, clicks.table(), Start.LATEST, "readiness: {" + entry + "}");
    watched.poll();
  }

  /** Each partition's event since the last call: the end of its value, and its rows. */
  private List<String> news() {
    watched.poll();
    List<Event> events = watched.events.subList(told, watched.events.size());
    told = watched.events.size();
    return events.stream()
        .map(event -> gist(event.decode().data()))
        .filter(Objects::nonNull)
        .toList();
  }

  private static String gist(EventData data) {
    if (data instanceof PartitionReady ready) {
      return "ready "
          + ending(ready.partition())
          + " "
          + ready.rows()
          + (ready.complete() ? "" : " incomplete");
    }
    return data instanceof PartitionLate late
        ? "late " + ending(late.partition()) + " " + late.rows()
        : null;
  }

  private static String ending(Map<String, String> partition) {
    String value = partition.values().iterator().next();
    return value.substring(value.length() - 2);
  }
}
