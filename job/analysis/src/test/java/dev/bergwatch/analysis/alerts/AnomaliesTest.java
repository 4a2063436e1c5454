package dev.bergwatch.analysis.alerts;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.testing.Clicks;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.TableHistory;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnomaliesTest extends LakeTest {
  private static final Instant MONDAY = Instant.parse("2026-01-05T00:10:00Z");

  private final Random random = new Random(1);
  private final DatedCommits table = new DatedCommits(MONDAY);
  private Instant now = MONDAY;

  @Test
  void itSaysOnceThatItIsLearningAndTakesNoWeekendForAnAnomaly() throws IOException {
    loadHourly(8 * 7 * 24);
    assertThat(table.news())
        .containsExactly(
            "Still learning: rows and commits are judged once there is a week of them, from 2026-01-12T00:10:00.000Z");
    assertThat(StateFormats.TABLE.encode(table.state)).hasSizeLessThan(4000);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 36})
  void aLoadOfAHundredthStandsFromItsCommitUntilTheNextUsualOne(int days) {
    learnHourly(days);
    table.append(now, 100);
    assertThat(table.news())
        .singleElement()
        .asString()
        .matches("The hour from .* brought 100 rows; expected about .*");

    now = now.plus(1, HOURS);
    loadHourly(1);
    assertThat(table.news()).singleElement().asString().startsWith("resolved: The hour");
  }

  @Test
  void aWeekendsRowsOnATuesdayAreAnAnomalyOnceTheWeekIsKnown() {
    learnHourly(36);
    table.append(now, 2000);
    assertThat(table.news()).singleElement().asString().contains("brought 2,000 rows");
  }

  @Test
  void aSilenceIsAnAnomalyAndTheWritersCatchUpIsNot() {
    learnHourly(36);
    table.poll(now.plus(30, MINUTES));
    assertThat(table.news()).isEmpty();
    table.poll(now.plus(1, HOURS));
    assertThat(table.news()).singleElement().asString().startsWith("No new data for 2h, since");

    now = now.plus(5, HOURS);
    table.append(now, 60_000);
    assertThat(table.news()).singleElement().asString().startsWith("resolved: New data came");

    table.append(now.plus(1, HOURS), 60_000);
    assertThat(table.news()).singleElement().asString().contains("brought 60,000 rows");
  }

  @Test
  void aGapIsNeitherJudgedNorLearnt() {
    learnHourly(36);
    now = now.plus(9, HOURS);
    table.send(now, EventType.GAP_DETECTED, Gap.of(Gap.Reason.METADATA_MISSING, "lost"));
    table.commit(now, "append", Map.of("added-records", "900000"), 900_000, 0);
    now = now.plus(1, HOURS);
    loadHourly(8 * 24);
    assertThat(table.news()).singleElement().asString().startsWith("Gap in the feed");
  }

  @Test
  void compactionsAndUpdatesAreNoLoads() {
    learnHourly(36);
    Map<String, String> summary =
        Map.of("added-records", "900000", "deleted-records", "900000", "total-records", "5000000");
    table.commit(now, "replace", summary, 900_000, 900_000);
    table.commit(now, "overwrite", summary, 900_000, 0);
    loadHourly(2);
    assertThat(table.news()).isEmpty();
  }

  @Test
  void aLoadOnEachWorkingDayIsJudgedAtOnceAndMayEndAtAnyTime() {
    for (int day = 0; day < 36; day++) {
      if (day % 7 < 5) {
        table.append(MONDAY.plus(day, DAYS).plus(150 + random.nextInt(50), MINUTES), noisy(50_000));
      }
    }
    assertThat(table.news()).singleElement().asString().startsWith("Still learning");

    table.append(MONDAY.plus(36, DAYS).plus(3, HOURS), 5000);
    assertThat(table.news())
        .singleElement()
        .asString()
        .startsWith("The day from 2026-02-10T00:00:00Z brought 5,000 rows");
    table.poll(MONDAY.plus(38, DAYS));
    assertThat(table.news()).singleElement().asString().startsWith("No new data for 45h");
  }

  @Test
  void aColumnThatGoesNullStandsUntilItRecoversOrAWeekHasPassed() {
    learnHourly(36);
    table.append(now, 10_000, 3000);
    table.append(now.plus(1, HOURS), 10_000, 100);
    assertThat(table.news())
        .containsExactly(
            "customer is null in 30% of 10,000 new rows; expected from 0% to 0%",
            "resolved: customer is null in 1% of 10,000 new rows, which counts as usual");

    for (now = now.plus(2, HOURS); now.isBefore(MONDAY.plus(46, DAYS)); now = now.plus(1, HOURS)) {
      table.append(now, rowsAt(now), 1500);
    }
    assertThat(table.news()).hasSize(2).last().asString().startsWith("resolved: customer");
  }

  @Test
  void aWeekendWithoutLoadsLeavesNoBacklogForMonday() {
    IntStream.range(0, 35)
        .filter(day -> day % 7 < 5)
        .forEach(day -> table.append(MONDAY.plus(day, DAYS), noisy(50_000)));
    table.news();
    table.append(MONDAY.plus(35, DAYS), 150_000);
    assertThat(table.news()).singleElement().asString().contains("brought 150,000 rows");
  }

  @Test
  void nullsThatComeEveryWeekendAreReportedOnce() {
    for (int hour = 0; hour < 28 * 24; hour += 6) {
      table.append(MONDAY.plus(hour, HOURS), 1000, hour / 24 % 7 < 5 ? 0 : 600);
    }
    assertThat(table.news()).filteredOn(line -> line.startsWith("customer is null")).hasSize(1);
  }

  @Test
  void retainedCommitsTakeThePlaceOfLearning() {
    table.send(
        MONDAY,
        EventType.TABLE_HISTORY,
        new TableHistory(
            IntStream.range(-200, 0)
                .mapToObj(
                    hour -> new TableHistory.Commit(MONDAY.plus(hour, HOURS).toEpochMilli(), 1000))
                .toList()));
    table.append(MONDAY, 100);
    assertThat(table.news())
        .singleElement()
        .asString()
        .contains("brought 100 rows; expected about 1,000");
  }

  @Test
  void theSourceTellsTheRetainedCommitsOfATableThatStartsAtItsHead() {
    orders.append(1);
    long firstMs = orders.table().currentSnapshot().timestampMillis();
    orders.append(1);
    Watched watched = watch("anomalies: {name: usual}");

    Alert learning = watched.currentIn(Duration.ZERO).get(0);
    assertThat(learning.severity()).isEqualTo("info");
    assertThat(learning.message())
        .endsWith(EventJson.time(firstMs + Duration.ofDays(7).toMillis()));
  }

  @Test
  void aLoadThatIsCommittedTwiceIsCaughtUnlessItWasRolledBack() {
    Watched watched =
        watch(
            "{anomalies: {name: usual}, built-in: {main-rewritten: false, records-halved: false}}");
    orders.append(1);
    List<DataFile> load = orders.append(2);
    long first = orders.snapshotId();
    watched.poll();

    TestTable.commit(orders.table().newFastAppend(), load);
    assertThat(watched.poll())
        .singleElement()
        .extracting(Alert::item, Alert::before)
        .containsExactly("duplicate load", "" + first);

    List<DataFile> undone = orders.append(1);
    orders.rollBackTo(first);
    TestTable.commit(orders.table().newFastAppend(), undone);
    assertThat(watched.poll()).isEmpty();
  }

  @Test
  void loadsThatAlwaysHaveTheSameBoundsAreNoRepeats() {
    Clicks clicks = Clicks.create(lake, "web.clicks");
    Watched watched = new Watched(lake, clicks.table(), Start.LATEST, "anomalies: {name: usual}");
    watched.poll();
    List.of(5, 6, 5, 6, 6).forEach(rows -> clicks.append(clicks.file(Clicks.at("01:00"), rows)));
    assertThat(watched.poll()).extracting(Alert::item).containsExactly("learning");
  }

  private void learnHourly(int days) {
    loadHourly(days * 24);
    table.news();
  }

  private void loadHourly(int hours) {
    for (int hour = 0; hour < hours; hour++, now = now.plus(1, HOURS)) {
      table.append(now, rowsAt(now));
    }
  }

  private long rowsAt(Instant time) {
    return noisy(time.atZone(ZoneOffset.UTC).getDayOfWeek().getValue() > 5 ? 2000 : 10_000);
  }

  private long noisy(long rows) {
    return Math.round(rows * (0.9 + 0.2 * random.nextDouble()));
  }
}
