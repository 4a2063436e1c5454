package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.alerts.BuiltIn;
import dev.bergwatch.analysis.alerts.DataRuleSettings;
import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.job.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentedExamplesTest {
  private static final Pattern YAML = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL);

  @ParameterizedTest
  @ValueSource(strings = {"docs/alerts.md", "docs/lineage.md"})
  void everyConfigurationOnThePageIsValid(String page) throws IOException {
    assertThat(
            YAML.matcher(Files.readString(Checkout.resolve(page)))
                .results()
                .map(block -> Config.parse(block.group(1))))
        .hasSizeGreaterThan(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"docs/quality.md", "docs/anomalies.md", "docs/readiness.md"})
  void aPageOnDataRulesStartsWithAConfigurationThatHasSome(String page) throws IOException {
    assertThat(
            YAML.matcher(Files.readString(Checkout.resolve(page)))
                .results()
                .map(block -> Config.parse(block.group(1)).alerts().data()))
        .isNotEmpty()
        .doesNotContain(DataRuleSettings.NONE);
  }

  @Test
  void thePageHasEveryBuiltInRuleAndARealAlert() throws IOException {
    String page = Files.readString(Checkout.resolve("docs/alerts.md"));
    for (BuiltIn rule : BuiltIn.values()) {
      assertThat(page)
          .contains(
              "| `%s` | %s |".formatted(rule.ruleName(), rule.byDefault().severity().label()));
    }
    String sample = page.split("```json\n", -1)[1].split("```", -1)[0];
    JsonNode real = Invocation.of("replay", SampleTable.named("props").folder(), "--alerts").json();
    // The path and the ids depend on where the checkout is.
    assertThat(EventSchemas.check(sample).at("/data/message")).isEqualTo(real.at("/data/message"));
  }
}
