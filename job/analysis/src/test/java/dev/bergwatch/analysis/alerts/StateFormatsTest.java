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
import dev.bergwatch.model.event.VersionCompleted;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The files were written by the first release, and are never written again. */
class StateFormatsTest {
  @Test
  void readsATablesState() throws IOException {
    TableState state = frozen(StateFormats.TABLE, "table-v1.bin");
    assertThat(List.of(state.described, state.inBaseline, state.historyLost))
        .containsExactly(true, false, true);
    assertThat(List.of(state.historyEndMs, state.baselineMs, state.lastDataMs))
        .containsExactly(3L, 1L, 2L);
    assertThat(state.lastEventId).isEqualTo("last");
    assertThat(state.properties).isEqualTo(Map.of("gc.enabled", "false"));
    assertThat(state.standing.get("owned").key()).isEqualTo("lake.sales.orders");
    assertThat(state.grouping.nextEndMs()).hasValue(1100);

    List<Event> out = new ArrayList<>();
    ChangeEvent end =
        new EventScope("id", "lake", "sales.orders", null, null, 1, "")
            .event(
                EventType.VERSION_COMPLETED,
                new VersionCompleted(null, "2", false, new VersionCompleted.Records(100L, 1, 0)))
            .decode();
    Cause cause = new Cause(EventScope.causedBy("id", end), end, false);
    state.main.versionCompleted(
        end, new BuiltInAlerts(Section.read("", AlertSettings::read), cause, out::add));
    state.grouping.closeAll(out::add);
    assertThat(out)
        .map(alert -> alert.decode().data(Alert.class))
        .extracting(Alert::before, Alert::count)
        .containsExactly(tuple("100", 1), tuple(null, 2));
  }

  @Test
  void readsACatalogsTrouble() throws IOException {
    CatalogTrouble trouble = frozen(StateFormats.CATALOG, "catalog-v1.bin");
    List<Event> out = new ArrayList<>();
    trouble.abandon(0, out::add);
    assertThat(trouble.catalog()).isEqualTo("lake");
    assertThat(out).extracting(Event::key).containsExactly("lake.*", "lake.sales.orders");
  }

  @Test
  void readsOpenAlerts() throws IOException {
    assertThat(frozen(StateFormats.OPEN_ALERTS, "open-v1.bin"))
        .extracting(alert -> alert.decode().data(Alert.class).rule())
        .containsExactly("owned");
  }

  @Test
  void refusesALaterFormat() {
    assertThatThrownBy(() -> StateFormats.TABLE.decode(3, new byte[0]))
        .hasMessageContaining("format 3");
  }

  private static <T> T frozen(StateCodec<T> format, String name) throws IOException {
    try (InputStream in = StateFormatsTest.class.getResourceAsStream("/state/alerts/" + name)) {
      return format.decode(1, in.readAllBytes());
    }
  }
}
