package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.lifecycle.RegistryFormat;
import dev.bergwatch.connectors.lifecycle.TableRegistry;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The enumerator's part of a checkpoint. It shares the live registries, which is safe because Flink
 * serializes it at once, on the enumerator's own thread.
 */
public record EnumeratorState(
    List<TableRegistry> registries,
    List<TableSplit> unassigned,
    AtomicReference<byte @Nullable []> encoded) {
  public static final StateCodec<EnumeratorState> CODEC =
      StateCodec.<EnumeratorState>of(
              "list of tables",
              (state, out) ->
                  out.list(state.registries, RegistryFormat::write)
                      .list(state.unassigned, (to, split) -> split.write(to)),
              in -> read(in, 1))
          .withNextFormat(in -> read(in, 2))
          .withNextFormat(in -> read(in, 3))
          .caching(EnumeratorState::encoded);

  public EnumeratorState(Collection<TableRegistry> registries, Collection<TableSplit> unassigned) {
    this(List.copyOf(registries), List.copyOf(unassigned), new AtomicReference<>());
  }

  private static EnumeratorState read(StateReader in, int format) {
    return new EnumeratorState(
        in.list(from -> RegistryFormat.read(from, format)),
        in.list(from -> TableSplit.read(from, format < 3 ? 1 : 2)));
  }
}
