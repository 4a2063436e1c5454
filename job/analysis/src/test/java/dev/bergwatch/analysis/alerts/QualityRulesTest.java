package dev.bergwatch.analysis.alerts;

import static dev.bergwatch.connectors.testing.Clicks.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.testing.Clicks;
import dev.bergwatch.model.event.Alert;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Metrics;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QualityRulesTest extends LakeTest {
  private static final String RULES =
      """
      built-in: {breaking-schema: false}
      fold-window: 0s
      quality:
        - {name: has-customer, tables: "lake.web.*", column: customer, max-null-ratio: 1%, severity: critical}
        - {name: sane-amount, column: amount, min: 0, max: 1_000}
        - {name: not-from-the-future, column: ts, max-ahead: 1h}
      """;

  private Clicks clicks;
  private Watched watched;

  @BeforeEach
  void watchClicks() {
    clicks = Clicks.create(lake, "web.clicks");
    watched = new Watched(lake, clicks.table(), Start.LATEST, RULES);
    watched.poll();
  }

  @Test
  void valuesAtTheLimitsPass() {
    clicks.append(clicks.file(Instant.now().plus(Duration.ofMinutes(50)), 100, 1, 0, 1000));
    assertThat(watched.poll()).isEmpty();
  }

  @Test
  void anAlertHasTheFigureTheLimitAndTheFileToLookAt() {
    DataFile nulls = clicks.file(at("01:00"), 100, 30, 1, 2);
    DataFile huge = clicks.file(at("02:00"), 50, 0, 1, Double.POSITIVE_INFINITY);
    DataFile future = clicks.file(Instant.parse("2999-01-01T00:00:00Z"), 50);
    clicks.append(nulls, huge, future);

    List<Alert> alerts = watched.poll();

    assertThat(alerts).extracting(Alert::causeType).containsOnly("bergwatch.snapshot.published");
    assertThat(alerts)
        .extracting(Alert::rule, Alert::item, Alert::after)
        .containsExactly(
            tuple("has-customer", "customer", "0.15"),
            tuple("sane-amount", "amount", "Infinity"),
            tuple("not-from-the-future", "ts", "2999-01-01T00:00:00+00:00"));
    assertThat(alerts.get(0).message())
        .isEqualTo(
            "customer is null in 15% of 200 new rows, and the limit is 1%. See "
                + nulls.location());
    assertThat(alerts.get(1).message())
        .endsWith("above the maximum of 1000. See " + huge.location());
    assertThat(alerts.get(2).message()).endsWith(future.location());
  }

  @Test
  void aCompactionIsNotJudgedAndABranchOnlyOnceItIsPublished() {
    DataFile bad = clicks.file(at("01:00"), 10, 0, -1, 2);
    clicks.table().table().newAppend().appendFile(bad).toBranch("audit").commit();
    assertThat(watched.poll()).isEmpty();

    clicks.table().table().manageSnapshots().fastForwardBranch("main", "audit").commit();
    assertThat(watched.poll()).extracting(Alert::after).containsExactly("-1.0");

    clicks
        .table()
        .table()
        .newRewrite()
        .deleteFile(bad)
        .addFile(clicks.file(at("01:00"), 10, 0, -1, 2))
        .commit();
    assertThat(watched.poll()).isEmpty();
  }

  @Test
  void withoutStatisticsEachRuleSaysSoOnceAndNeverPages() {
    clicks.append(clicks.file(at("01:00"), new Metrics(10L)));
    List<Alert> said = watched.poll();
    assertThat(said).extracting(Alert::severity).containsExactly("warning", "info", "info");
    assertThat(said.get(0).message())
        .contains(
            "no statistics for customer. Set the table property write.metadata.metrics.column.customer");

    clicks.append(clicks.file(at("01:00"), 10));
    clicks.append(clicks.file(at("01:00"), new Metrics(10L)));
    assertThat(watched.poll()).isEmpty();
  }

  @Test
  void statisticsOfSomeFilesCanFailARuleButNotPassIt() {
    clicks.append(
        clicks.file(at("01:00"), new Metrics(10L)), clicks.file(at("01:00"), 10, 0, -1, 2));
    assertThat(watched.poll())
        .filteredOn(alert -> alert.rule().equals("sane-amount"))
        .extracting(alert -> alert.message().substring(0, 40))
        .containsExactly(
            "amount reaches -1.0, below the minimum o", "The rule cannot be judged: new files hav");
  }

  @Test
  void aRenamedOrDroppedColumnIsNamedAsTheCause() {
    clicks
        .table()
        .table()
        .updateSchema()
        .renameColumn("customer", "buyer")
        .deleteColumn("amount")
        .commit();
    clicks.append(clicks.file(at("01:00"), 10, 10, -1, 2));
    clicks.append(clicks.file(at("02:00"), 10, 10, -1, 2));

    assertThat(watched.poll())
        .extracting(Alert::message)
        .containsExactly(
            "The rule cannot be judged: customer was renamed to buyer. Change the rule's column",
            "The rule cannot be judged: the table has no column amount. Correct the rule's column, or exclude the table");
  }

  @Test
  void aLimitOfTheWrongKindOrNoManifestsCannotBeJudged() {
    watched.configure("quality: {name: q, column: ts, min: 5}");
    Watched blind =
        new Watched(
            lake,
            clicks.table(),
            Start.LATEST,
            "quality: {name: q, column: ts, min: 2026-01-01}",
            FileDetail.NONE);
    blind.poll();
    clicks.append(clicks.file(at("01:00"), 10));

    assertThat(watched.poll().get(0).message()).contains("ts is of type timestamptz");
    assertThat(blind.poll().get(0).message()).contains("set watch.files to totals");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          column: a                      | it sets no limit
          min: 1                         | column is missing
          column: a, max-null-ratio: 5   | a share from 0 to 1
          column: a, max: "1,000"        | expected a number
          column: a, min: 2, max: 1      | no value lies between
          """)
  void aMistakeIsRefusedWithItsFix(String rule, String problem) {
    assertThatThrownBy(() -> Section.read("quality: {name: q, " + rule + "}", AlertSettings::read))
        .hasMessageContaining(problem);
  }
}
