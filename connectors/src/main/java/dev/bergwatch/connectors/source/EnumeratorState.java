package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.lifecycle.RegistryFormat;
import dev.bergwatch.connectors.lifecycle.TableRegistry;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * The enumerator's part of a checkpoint. It shares the live registries, which is safe because Flink
 * serializes it at once, on the enumerator's own thread.
 */
public final class EnumeratorState {
  private final List<TableRegistry> registries;
  private final List<TableSplit> unassigned;

  private EnumeratorState(List<TableRegistry> registries, List<TableSplit> unassigned) {
    this.registries = registries;
    this.unassigned = unassigned;
  }

  static EnumeratorState of(
      Collection<TableRegistry> registries, Collection<TableSplit> unassigned) {
    return new EnumeratorState(List.copyOf(registries), List.copyOf(unassigned));
  }

  List<TableRegistry> registries() {
    return registries;
  }

  List<TableSplit> unassigned() {
    return unassigned;
  }

  static final class Serializer implements SimpleVersionedSerializer<EnumeratorState> {
    private static final String WHAT = "list of tables";

    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(EnumeratorState state) {
      return new StateWriter()
          .list(state.registries, RegistryFormat::write)
          .list(state.unassigned, (out, split) -> split.write(out))
          .toBytes();
    }

    @Override
    public EnumeratorState deserialize(int version, byte[] bytes) throws IOException {
      StateReader.requireVersion(version, getVersion(), WHAT);
      return StateReader.read(
          bytes, WHAT, in -> of(in.list(RegistryFormat::read), in.list(TableSplit::read)));
    }
  }
}
