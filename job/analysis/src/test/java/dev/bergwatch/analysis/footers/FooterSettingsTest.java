package dev.bergwatch.analysis.footers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.WatchSection;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FooterSettingsTest {
  @ParameterizedTest
  @CsvSource({"0, 0, 0", "0.1, 900, 1100", "1, 10000, 10000"})
  void samplesItsShareOfTheFiles(double rate, int least, int most) {
    FooterSettings settings = read("footers: {tables: '*', sample-rate: " + rate + "}");
    EventScope scope = new EventScope("id", "lake", "db.t", null, null, 0, "");

    assertThat(
            IntStream.range(0, 10_000)
                .mapToObj(n -> scope.event(EventType.FILE_ADDED, new NoData(), n))
                .filter(settings::samples))
        .hasSizeBetween(least, most);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{footers: {sample-rate: 0.5}} | tables is missing",
        "{footers: {tables: a}, watch: {files: totals}} | needs file events",
        "{footers: {tables: a}, masking: {hide-paths: true}} | masking hides"
      })
  void settingsThatCouldReadNothingAreRejected(String yaml, String words) {
    assertThatThrownBy(() -> read(yaml)).hasMessageContaining(words);
  }

  private static FooterSettings read(String yaml) {
    return Section.read(
        yaml,
        root ->
            FooterSettings.read(
                root.section("footers"),
                WatchSection.read(root.section("watch"), root.section("masking"), Set.of())));
  }
}
