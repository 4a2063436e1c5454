package dev.bergwatch.job.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.analysis.settings.ConfigDocument;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds docs/configuration.md to what the code reads. Feeds and notifications have pages of their
 * own.
 */
class ConfigDocsTest {
  private static final Pattern FEEDS =
      Pattern.compile("(alerts|console|lineage|maintenance|footers|http|readiness)\\b.*");
  private static final Pattern SETTING_ROW =
      Pattern.compile("\\| (`[^|]+`) \\| ?(?:`([^`]*)`)? ?\\| .+ \\|");

  @Test
  void theTablesListEverySettingWithItsDefault() throws IOException {
    String sample = "watch: {overrides: {tables: x}}";
    Map<String, String> read = new TreeMap<>();
    ConfigDocument.defaults(sample, root -> Config.read(root, false))
        .forEach((key, value) -> read.put(key, written(value)));
    read.keySet().removeIf(FEEDS.asMatchPredicate());
    read.put("kafka.bootstrap.servers", ""); // Passed through, so never read by name.
    read.put("watch.catalog-aliases", ""); // Its keys are the user's.
    read.put("masking.allow", ""); // Unset is not the same as empty.

    Map<String, String> documented = new TreeMap<>();
    for (String line : page().substring(page().indexOf("## Watch")).lines().toList()) {
      Matcher row = SETTING_ROW.matcher(line);
      if (row.matches()) {
        Stream.of(row.group(1).replace("`", "").split(", "))
            .forEach(key -> documented.put(key, Objects.toString(row.group(2), "")));
      }
    }
    assertThat(documented).isEqualTo(read);
  }

  @Test
  void everyExampleIsAValidConfiguration() throws IOException {
    assertThat(
            Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(page())
                .results()
                .map(example -> Config.parse(example.group(1))))
        .hasSizeGreaterThan(3);
  }

  private static String page() throws IOException {
    return Files.readString(Checkout.resolve("docs/configuration.md"));
  }

  /** A default as it would stand in the file. */
  private static String written(Object value) {
    if (value instanceof Duration duration) {
      return Values.text(duration);
    }
    Object named = value instanceof Start start ? start.mode() : value;
    return named instanceof Enum<?> constant ? Values.name(constant) : named.toString();
  }
}
