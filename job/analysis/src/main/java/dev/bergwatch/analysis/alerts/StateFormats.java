package dev.bergwatch.analysis.alerts;

import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StoredEvent;
import dev.bergwatch.model.event.Event;
import java.util.List;

/** The stored forms of the alert operators' state. A change to any of them needs a new version. */
public final class StateFormats {
  public static final StateCodec<TableState> TABLE =
      StateCodec.of("alert state of a table", TableState::write, in -> TableState.read(in, 1))
          .withNextFormat(in -> TableState.read(in, 2))
          .withPackedFormat(TableState::write, in -> TableState.read(in, 3))
          .withPackedFormat(TableState::write, in -> TableState.read(in, 4));
  public static final StateCodec<CatalogTrouble> CATALOG =
      StateCodec.of("alert state of a catalog", CatalogTrouble::write, CatalogTrouble::read);
  public static final StateCodec<List<Event>> OPEN_ALERTS =
      StateCodec.of(
          "list of open alerts",
          (alerts, out) -> out.list(alerts, StoredEvent::write),
          in -> in.list(StoredEvent::read));

  public static final StateCodec<Silences> SILENCES =
      StateCodec.of("list of silences", Silences::write, Silences::read);

  private StateFormats() {}
}
