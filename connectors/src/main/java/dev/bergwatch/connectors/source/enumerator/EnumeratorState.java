package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.control.ControlState;
import dev.bergwatch.connectors.lifecycle.RegistryFormat;
import dev.bergwatch.connectors.lifecycle.TableRegistry;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The enumerator's part of a checkpoint. It shares the live registries, which is safe because Flink
 * serializes it at once, on the enumerator's own thread.
 *
 * <p>From format 3 on it is stored as two parts, the first behind its length: the tables, which are
 * large and seldom change, and then the positions, which are small and often do. Format 4 puts
 * those behind their length too, and ends with the commands.
 */
public record EnumeratorState(Tables tables, HintPositions positions, ControlState control) {
  private static final String WHAT = "list of tables";

  private static final StateCodec<Tables> TABLES =
      StateCodec.of(WHAT, Tables::write, in -> Tables.read(in, 1))
          .withNextFormat(in -> Tables.read(in, 2))
          .withPackedFormat(Tables::write, in -> Tables.read(in, 3))
          .withPackedFormat(Tables::write, in -> Tables.read(in, 4))
          .caching(Tables::encoded);

  private static final StateCodec<HintPositions> POSITIONS =
      StateCodec.of(WHAT, HintPositions::write, HintPositions::read);

  public static final StateCodec<EnumeratorState> CODEC =
      new StateCodec<>(
          WHAT,
          EnumeratorState::encode,
          List.of(
              bytes ->
                  new EnumeratorState(
                      TABLES.decode(1, bytes), HintPositions.NONE, ControlState.NONE),
              bytes ->
                  new EnumeratorState(
                      TABLES.decode(2, bytes), HintPositions.NONE, ControlState.NONE),
              bytes -> decode(bytes, 3),
              bytes -> decode(bytes, 4)));

  /**
   * @param encoded its bytes, once a checkpoint has asked for them
   */
  record Tables(
      List<TableRegistry> registries,
      List<TableSplit> unassigned,
      AtomicReference<byte @Nullable []> encoded) {
    Tables(Collection<TableRegistry> registries, Collection<TableSplit> unassigned) {
      this(List.copyOf(registries), List.copyOf(unassigned), new AtomicReference<>());
    }

    private void write(StateWriter out) {
      out.list(registries, RegistryFormat::write).list(unassigned, (to, split) -> split.write(to));
    }

    private static Tables read(StateReader in, int format) {
      return new Tables(
          in.list(from -> RegistryFormat.read(from, format)),
          in.list(from -> TableSplit.read(from, Math.max(1, format - 1))));
    }
  }

  public static EnumeratorState empty() {
    return new EnumeratorState(
        new Tables(List.of(), List.of()), HintPositions.NONE, ControlState.NONE);
  }

  public List<TableRegistry> registries() {
    return tables.registries();
  }

  public List<TableSplit> unassigned() {
    return tables.unassigned();
  }

  private byte[] encode() throws IOException {
    byte[] first = TABLES.encode(tables);
    byte[] second = POSITIONS.encode(positions);
    byte[] third = ControlState.CODEC.encode(control);
    return ByteBuffer.allocate(2 * Integer.BYTES + first.length + second.length + third.length)
        .putInt(first.length)
        .put(first)
        .putInt(second.length)
        .put(second)
        .put(third)
        .array();
  }

  private static EnumeratorState decode(byte[] bytes, int format) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    Tables tables = TABLES.decode(format, part(in));
    return format == 3
        ? new EnumeratorState(tables, POSITIONS.decode(1, rest(in)), ControlState.NONE)
        : new EnumeratorState(
            tables, POSITIONS.decode(1, part(in)), ControlState.CODEC.decode(1, rest(in)));
  }

  private static byte[] part(ByteBuffer in) throws IOException {
    int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw new IOException("The stored " + WHAT + " is damaged: it is shorter than it says");
    }
    byte[] part = new byte[length];
    in.get(part);
    return part;
  }

  private static byte[] rest(ByteBuffer in) {
    byte[] rest = new byte[in.remaining()];
    in.get(rest);
    return rest;
  }
}
