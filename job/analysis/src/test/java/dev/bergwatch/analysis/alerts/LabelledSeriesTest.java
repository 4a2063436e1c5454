package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.scan.filter.TimeParser;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plays series of the Numenta Anomaly Benchmark, a commit for each value, against their labels. */
class LabelledSeriesTest {
  @ParameterizedTest
  @CsvSource({"nyc_taxi.csv, 5, 1", "Twitter_volume_AMZN.csv, 3, 1"})
  void labelledWindowsAreFoundAndFewOtherDays(String series, int windowsFound, int otherDays)
      throws IOException {
    String folder = System.getenv("NAB_SERIES");
    assumeTrue(folder != null, "NAB_SERIES does not name a folder with the series");
    List<String[]> rows =
        Files.readAllLines(Path.of(folder, series)).stream()
            .skip(1)
            .map(line -> line.split(","))
            .toList();
    JsonNode windows =
        EventJson.tree(Files.readString(Path.of(folder, "windows.json"))).get(series);

    DatedCommits table = new DatedCommits(TimeParser.parse(rows.get(0)[0]));
    rows.forEach(row -> table.append(TimeParser.parse(row[0]), Long.parseLong(row[1])));

    Set<String> found = new TreeSet<>();
    Set<Instant> others = new TreeSet<>();
    for (ChangeEvent alert : table.alerts) {
      if (alert.type() == EventType.ALERT_RAISED && alert.data(Alert.class).standing()) {
        windows
            .valueStream()
            .filter(window -> !alert.time().isBefore(TimeParser.parse(window.get(0).asText())))
            .filter(window -> !alert.time().isAfter(TimeParser.parse(window.get(1).asText())))
            .findAny()
            .ifPresentOrElse(
                window -> found.add(window.get(0).asText()),
                () -> others.add(alert.time().truncatedTo(ChronoUnit.DAYS)));
      }
    }
    assertThat(found).hasSize(windowsFound);
    assertThat(others).hasSize(otherDays);
  }
}
