package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.SampleTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayCommandTest {
  private static final Path ORDERS = SampleTable.named("orders").folder();

  @TempDir Path folder;

  @Test
  void printsOneValidEventPerLineAndNothingElse() {
    Invocation replay = Invocation.of("replay", ORDERS);

    replay.jsonLines().forEach(EventSchemas::check);
    assertThat(types(replay))
        .startsWith("table.discovered")
        .contains("file.added")
        .endsWith("version.completed");
    assertThat(replay.err()).isEmpty();
  }

  @Test
  void startAndFilesChooseWhatIsSent() {
    assertThat(types(Invocation.of("replay", ORDERS, "--start", "latest")))
        .containsExactly("table.discovered", "version.completed");
    assertThat(types(Invocation.of("replay", ORDERS, "--start", "inventory")))
        .contains("file.existing")
        .doesNotContain("file.added");
    assertThat(types(Invocation.of("replay", ORDERS, "--files", "totals")))
        .contains("partition.published")
        .doesNotContain("file.added");
    assertThat(types(Invocation.of("replay", ORDERS, "--files", "none")))
        .contains("snapshot.added")
        .doesNotContain("partition.published");
  }

  @Test
  void resyncSendsAnInventoryAfterARollback() {
    Path refs = SampleTable.named("refs").folder();
    assertThat(types(Invocation.of("replay", refs))).doesNotContain("inventory.started");
    assertThat(types(Invocation.of("replay", refs, "--resync")))
        .contains("inventory.started", "file.existing");
  }

  @Test
  void aNamedTableIsReadThroughItsCatalogAndMaskedAsConfigured() throws IOException {
    try (Lake lake = Lake.jdbc(folder)) {
      lake.create("sales.orders").set("contact", "canary@example.com");
      Path config =
          Files.writeString(
              folder.resolve("job.yaml"), lake.yaml() + "masking: {patterns: contact}\n");

      Invocation replay =
          Invocation.of("replay", "lake.sales.orders", "--config", config, "--format", "text");
      assertThat(replay.succeeded().out())
          .containsPattern("property.changed +lake.sales.orders  contact: \\(none\\) -> \\*\\*\\*")
          .doesNotContain("canary");
      assertThat(Invocation.of("replay", "lake.sales.order", "-c", config).err())
          .contains("Did you mean lake.sales.orders?");
      assertThat(Invocation.of("replay", "sales.orders", "-c", config).err())
          .contains("has no catalog sales", "lake");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      orders    | file.added +local.orders  order_ts_month=2026-01: \\S+parquet, [\\d,]+ records, [\\d.]+ .?i?B
      orders    | partition.published +local.orders  order_ts_month=2026-01: \\+\\d+ data files? \\(
      orders    | snapshot.published +local.orders  append \\d+, \\+[\\d,]+ records, by spark
      evolution | schema.changed +local.evolution  breaking: renamed \\w+ to \\w+
      evolution | partition_spec.changed +local.evolution  \\[.*] -> \\[\\w+
      refs      | ref.changed +local.refs  main rolled back: \\d+ -> \\d+
      cleaned   | gap.detected +local.cleaned  \\w+: \\w+
      """)
  void textSaysWhatHappened(String table, String pattern) {
    assertThat(
            Invocation.of("replay", SampleTable.named(table).folder(), "--format", "text")
                .succeeded()
                .out())
        .containsPattern(pattern);
  }

  private static List<String> types(Invocation replay) {
    return replay.jsonLines().stream()
        .map(event -> event.get("type").asText().substring("bergwatch.".length()))
        .toList();
  }
}
