package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.PartitionReady;
import dev.bergwatch.model.event.VersionCompleted;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file was written by the code that brought in its format, and is never written again. */
class StateFormatsTest {
  /** Format 3 was frozen with the values of format 1. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void readsATablesState(int version) throws IOException {
    TableState state = frozen(StateFormats.TABLE, "table", version);
    assertThat(List.of(state.described, state.inBaseline, state.historyLost))
        .containsExactly(true, false, true);
    assertThat(List.of(state.historyEndMs, state.baselineMs, state.lastDataMs))
        .containsExactly(3L, 1L, 2L);
    assertThat(state.lastEventId).isEqualTo("last");
    assertThat(state.properties).isEqualTo(Map.of("gc.enabled", "false"));
    assertThat(state.standing.get("owned").key()).isEqualTo("lake.sales.orders");
    assertThat(state.grouping.nextEndMs()).hasValue(1100);

    assertThat(endVersion(state, new VersionCompleted.Records(100L, 1, 0)))
        .extracting(Alert::before, Alert::count)
        .containsExactly(tuple("100", 1), tuple(null, 2));
  }

  @Test
  void readsATablesStateFromTheMiddleOfARebuild() throws IOException {
    TableState state = frozen(StateFormats.TABLE, "table", 2);

    assertThat(List.of(state.described, state.inBaseline, state.historyLost))
        .containsExactly(true, false, true);
    assertThat(List.of(state.historyEndMs, state.baselineMs, state.lastDataMs))
        .containsExactly(3L, 1L, 2L);
    assertThat(state.lastEventId).isEqualTo("last");
    assertThat(state.formatVersion).isEqualTo(3);
    assertThat(state.properties).isEqualTo(Map.of("team", "finance"));
    assertThat(state.standing.get("owned").decode().data(Alert.class).labels())
        .isEqualTo(Map.of("team", "finance"));
    assertThat(state.grouping.nextEndMs()).hasValue(1100);
    // The old count and the snapshot to blame can come only from the stored state.
    assertThat(endVersion(state, new VersionCompleted.Records(null, 1, 0)))
        .extracting(Alert::message, Alert::count)
        .containsExactly(
            tuple("Snapshot 2 (overwrite) cut the records of main from 100 to 1", 1),
            tuple("again", 2));
  }

  /** Frozen after nine days of 1,000 rows an hour, with 5 rows in an hour that is not ready. */
  @Test
  void readsWhatTheDataRulesHadLearnt() throws IOException {
    Instant now = Instant.parse("2026-01-14T00:10:00Z");
    DatedCommits table =
        new DatedCommits(
            now,
            """
            quality: {name: blind, column: price, min: 0}
            anomalies: {name: usual}
            readiness: {summary-key: done}
            """);
    table.state = frozen(StateFormats.TABLE, "table", 4);

    table.commit(
        now, "append", Map.of("added-records", "100", "done", "2026-01-14T00:00Z"), 100, 90);

    assertThat(table.alerts.remove(2).data(PartitionReady.class))
        .extracting(PartitionReady::partition, PartitionReady::rows)
        .containsExactly(Map.of("ts_hour", "2026-01-13-23"), 5L);
    assertThat(table.news())
        .containsExactly(
            "The hour from 2026-01-14T00:00:00Z brought 100 rows; expected about 1,000, from 500 to 1,500",
            "customer is null in 90% of 100 new rows; expected from 1% to 1%");
  }

  @Test
  void readsACatalogsTrouble() throws IOException {
    CatalogTrouble trouble = frozen(StateFormats.CATALOG, "catalog", 1);
    List<Event> out = new ArrayList<>();
    trouble.abandon(0, out::add);
    assertThat(trouble.catalog()).isEqualTo("lake");
    assertThat(out).extracting(Event::key).containsExactly("lake.*", "lake.sales.orders");
  }

  @Test
  void readsOpenAlerts() throws IOException {
    assertThat(frozen(StateFormats.OPEN_ALERTS, "open", 1))
        .extracting(alert -> alert.decode().data(Alert.class).rule())
        .containsExactly("owned");
  }

  @Test
  void refusesALaterFormat() {
    assertThatThrownBy(() -> StateFormats.TABLE.decode(5, new byte[0]))
        .hasMessageContaining("format 5");
  }

  /** The alerts that the version's end raises, then those that were held back as repeats. */
  private static List<Alert> endVersion(TableState state, VersionCompleted.Records records) {
    List<Event> out = new ArrayList<>();
    ChangeEvent end =
        new EventScope("id", "lake", "sales.orders", null, null, 1, "")
            .event(EventType.VERSION_COMPLETED, new VersionCompleted(null, "2", false, records))
            .decode();
    Cause cause = new Cause(EventScope.causedBy("id", end), end, false);
    state.main.versionCompleted(
        end, new BuiltInAlerts(Section.read("", AlertSettings::read), cause, out::add));
    state.grouping.closeAll(out::add);
    return out.stream().map(alert -> alert.decode().data(Alert.class)).toList();
  }

  private static <T> T frozen(StateCodec<T> format, String name, int version) throws IOException {
    String file = "/state/alerts/%s-v%d.bin".formatted(name, version);
    try (InputStream in = StateFormatsTest.class.getResourceAsStream(file)) {
      return format.decode(version, in.readAllBytes());
    }
  }
}
