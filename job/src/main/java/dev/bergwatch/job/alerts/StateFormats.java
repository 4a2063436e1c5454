package dev.bergwatch.job.alerts;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.event.Event;
import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.operators.util.SimpleVersionedListState;

/** The stored forms of the alert operators' state. A change to any of them needs a new version. */
final class StateFormats {
  static final SimpleVersionedSerializer<TableState> TABLE =
      new FirstVersion<>("alert state of a table", TableState::write, TableState::read);
  static final SimpleVersionedSerializer<CatalogTrouble> CATALOG =
      new FirstVersion<>("alert state of a catalog", CatalogTrouble::write, CatalogTrouble::read);
  static final SimpleVersionedSerializer<List<Event>> OPEN_ALERTS =
      new FirstVersion<>(
          "list of open alerts",
          (alerts, out) -> out.list(alerts, StoredEvent::write),
          in -> in.list(StoredEvent::read));

  private StateFormats() {}

  static <T> ListState<T> list(
      OperatorStateStore store, String name, SimpleVersionedSerializer<T> format) throws Exception {
    return new SimpleVersionedListState<>(
        store.getListState(new ListStateDescriptor<>(name, BytePrimitiveArraySerializer.INSTANCE)),
        format);
  }

  private record FirstVersion<T>(
      String what, BiConsumer<T, StateWriter> write, Function<StateReader, T> read)
      implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(T value) {
      StateWriter out = new StateWriter();
      write.accept(value, out);
      return out.toBytes();
    }

    @Override
    public T deserialize(int version, byte[] bytes) throws IOException {
      StateReader.requireVersion(version, getVersion(), what);
      return StateReader.read(bytes, what, read);
    }
  }
}
