package dev.bergwatch.analysis.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.analysis.settings.ConfigException;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.model.event.MaintenanceAction;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaintenanceSettingsTest {
  private static final TableOptions NONE = TableOptions.of(Map.of());

  @Test
  void theTableWinsOverTheFirstOverrideWhichWinsOverTheRest() {
    MaintenanceSettings settings =
        read(
            """
        settle: 1m
        min-input-files: 10
        delete-ratio-threshold: 0.1
        spark-catalog: prod
        overrides:
          - {tables: ["lake.hot.*"], settle: 10s, actions: [expire_snapshots, rewrite_manifests]}
          - {tables: ["lake.*"], settle: 20s, target-file-size-bytes: 128MB, spark-catalog: main}
        """);

    Policy policy =
        settings.policyOf(
            "lake.hot.t", TableOptions.of(Map.of("bergwatch.maintenance.min-input-files", "2")));

    assertThat(policy.settleMs()).isEqualTo(10_000);
    assertThat(policy.actions())
        .containsExactly(MaintenanceAction.REWRITE_MANIFESTS, MaintenanceAction.EXPIRE_SNAPSHOTS);
    assertThat(policy.rules().dataOptions())
        .isEqualTo(
            Map.of(
                "min-input-files",
                "2",
                "delete-file-threshold",
                "50",
                "delete-ratio-threshold",
                "0.1",
                "target-file-size-bytes",
                "134217728"));
    assertThat(settings.policyOf("other.db.t", NONE).settleMs()).isEqualTo(60_000);
    assertThat(settings.sparkCatalogOf("lake.hot.t", "lake")).isEqualTo("main");
    assertThat(settings.sparkCatalogOf("other.db.t", "other")).isEqualTo("prod");
  }

  @Test
  void onlyTheConfigurationOptsATableIn() {
    MaintenanceSettings some =
        read("{enabled: false, overrides: [{tables: [lake.a.*], enabled: true}]}");

    assertThat(some.policyOf("lake.a.t", NONE).enabled()).isTrue();
    assertThat(
            some.policyOf(
                    "lake.b.t", TableOptions.of(Map.of("bergwatch.maintenance.enabled", "true")))
                .enabled())
        .isFalse();
    assertThat(Stream.of(some, read(""), read("enabled: false")).map(MaintenanceSettings::enabled))
        .containsExactly(true, true, false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "settle: soon | expected a duration",
        "cool-down: 0s | above zero",
        "delete-file-threshold: 0 | whole number from 1",
        "delete-ratio-threshold: 30 | at most 1",
        "target-file-size-bytes: 0 | such as 128MB",
        "actions: [vacuum] | rewrite_data_files",
        "actions: [] | enabled: false",
        "overrides: [{settle: 1s}] | tables is missing",
        "max-wiat: 1h | max-wait"
      })
  void aBadSettingIsNamedWithItsFix(String yaml, String advice) {
    assertThatThrownBy(() -> read(yaml))
        .isInstanceOfSatisfying(
            ConfigException.class,
            e -> assertThat(e.lines()).singleElement().asString().contains(advice));
  }

  @Test
  void aBadTablePropertyIsIgnoredWithALine() {
    TableOptions options =
        TableOptions.of(
            new TreeMap<>(
                Map.of(
                    "bergwatch.maintenance.settle",
                    "soon",
                    "bergwatch.maintenance.enable",
                    "false",
                    "owner",
                    "x")));

    assertThat(options.texts()).isEmpty();
    assertThat(options.problems())
        .satisfiesExactly(
            line -> assertThat(line).contains("Did you mean bergwatch.maintenance.enabled?"),
            line ->
                assertThat(line)
                    .contains("bergwatch.maintenance.settle is ignored: expected a duration"));
  }

  @Test
  void theManualListsEverySettingWithItsDefault() throws IOException {
    String manual = Files.readString(Checkout.resolve("docs/maintenance.md"));
    for (Setting setting : Setting.values()) {
      assertThat(manual)
          .contains(
              "| `%s` | %s"
                  .formatted(
                      setting.key(),
                      setting.otherwise().isEmpty() ? "" : "`" + setting.otherwise() + "`"));
    }
  }

  private static MaintenanceSettings read(String yaml) {
    return Section.read(yaml, MaintenanceSettings::read);
  }
}
