package dev.bergwatch.job.maintenance;

import dev.bergwatch.analysis.maintenance.MaintenanceState;
import dev.bergwatch.analysis.maintenance.MaintenanceStateFormat;
import dev.bergwatch.analysis.maintenance.MaintenanceStates;
import dev.bergwatch.connectors.state.StateCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.state.ValueState;
import org.jspecify.annotations.Nullable;

/**
 * The tables' states. Flink holds them encoded, so an idle table costs only its bytes and a
 * checkpoint only copies them. The latest to change wait here, since a commit may bring a million
 * events.
 */
final class Ledger implements MaintenanceStates {
  static final int MAX_UNSAVED = 256;

  private static final StateCodec<MaintenanceState> CODEC = MaintenanceStateFormat.CODEC;

  private final Function<String, ValueState<byte[]>> stored;

  /** Least recently used first. */
  private final Map<String, MaintenanceState> unsaved = new LinkedHashMap<>(16, 0.75f, true);

  /** The function selects a table's key, and gives the state to use under it. */
  Ledger(Function<String, ValueState<byte[]>> stored) {
    this.stored = stored;
  }

  @Override
  public @Nullable MaintenanceState get(String tableId) {
    MaintenanceState state = unsaved.get(tableId);
    if (state != null) {
      return state;
    }
    try {
      byte[] bytes = stored.apply(tableId).value();
      return bytes == null ? null : CODEC.decode(CODEC.version(), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void put(String tableId, @Nullable MaintenanceState state) {
    if (state == null) {
      unsaved.remove(tableId);
      stored.apply(tableId).clear();
    } else {
      unsaved.put(tableId, state);
      saveDownTo(MAX_UNSAVED);
    }
  }

  /** Must precede each checkpoint. */
  void save() {
    saveDownTo(0);
  }

  private void saveDownTo(int size) {
    try {
      while (unsaved.size() > size) {
        Map.Entry<String, MaintenanceState> eldest = unsaved.entrySet().iterator().next();
        stored.apply(eldest.getKey()).update(CODEC.encode(eldest.getValue()));
        unsaved.remove(eldest.getKey());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
