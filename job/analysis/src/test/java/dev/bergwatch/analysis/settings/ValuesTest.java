package dev.bergwatch.analysis.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  @ParameterizedTest
  @CsvSource({
    "0,0s",
    "500ms,500ms",
    "1.5s,1500ms",
    "90 Seconds,90s",
    "1h 30m,90m",
    "pt2h,2h",
    "P1D,1d",
    "2 weeks,14d"
  })
  void readsDurationsAndWritesThemBack(String text, String shortest) {
    assertThat(Values.text(Values.duration(text))).isEqualTo(shortest);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "30", "-1s", "PT-1S", "1,5s", "s", "1 month", "9999999999999999999d"})
  void refusesAnAmbiguousOrImpossibleDuration(String text) {
    assertThatThrownBy(() -> Values.duration(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("such as");
  }

  @ParameterizedTest
  @CsvSource({"4096,4096", "1k,1024", "128MB,134217728", "1.5 GiB,1610612736", "2 bytes,2"})
  void readsSizes(String text, long bytes) {
    assertThat(Values.bytes(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-01-31",
        "2026-01-31 00:00:00",
        "2026-01-31t00:00z",
        "2026-01-31 02:00:00 +02:00",
        "2026-01-31 00:00:00.000 UTC",
        "2026-01-31 00:00:00+00"
      })
  void aTimeIsInUtcUnlessItSaysOtherwise(String text) {
    assertThat(Values.time(text)).isEqualTo("2026-01-31T00:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"01/02/2026", "20260131", "1769860800", "2026-02-30"})
  void refusesATimeThatWouldHaveToBeGuessed(String text) {
    assertThatThrownBy(() -> Values.time(text)).isInstanceOf(IllegalArgumentException.class);
  }
}
