package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.lifecycle.RegistryFormat;
import dev.bergwatch.connectors.lifecycle.TableRegistry;
import dev.bergwatch.connectors.source.split.TableSplit;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The enumerator's part of a checkpoint. It shares the live registries, which is safe because Flink
 * serializes it at once, on the enumerator's own thread.
 *
 * <p>From format 3 on it is stored as two parts, the first behind its length: the tables, which are
 * large and seldom change, and then the positions, which are small and often do.
 */
public record EnumeratorState(Tables tables, HintPositions positions) {
  private static final String WHAT = "list of tables";

  private static final StateCodec<Tables> TABLES =
      StateCodec.of(WHAT, Tables::write, in -> Tables.read(in, 1))
          .withNextFormat(in -> Tables.read(in, 2))
          .withPackedFormat(Tables::write, in -> Tables.read(in, 3))
          .caching(Tables::encoded);

  private static final StateCodec<HintPositions> POSITIONS =
      StateCodec.of(WHAT, HintPositions::write, HintPositions::read);

  public static final StateCodec<EnumeratorState> CODEC =
      new StateCodec<>(
          WHAT,
          EnumeratorState::encode,
          List.of(
              bytes -> new EnumeratorState(TABLES.decode(1, bytes), HintPositions.NONE),
              bytes -> new EnumeratorState(TABLES.decode(2, bytes), HintPositions.NONE),
              EnumeratorState::decode));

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
          in.list(from -> TableSplit.read(from, format < 3 ? 1 : 2)));
    }
  }

  public static EnumeratorState empty() {
    return new EnumeratorState(new Tables(List.of(), List.of()), HintPositions.NONE);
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
    return ByteBuffer.allocate(Integer.BYTES + first.length + second.length)
        .putInt(first.length)
        .put(first)
        .put(second)
        .array();
  }

  private static EnumeratorState decode(byte[] bytes) throws IOException {
    long end =
        bytes.length < Integer.BYTES
            ? -1
            : Integer.BYTES + Integer.toUnsignedLong(ByteBuffer.wrap(bytes).getInt());
    if (end < 0 || end > bytes.length) {
      throw new IOException("The stored " + WHAT + " is damaged: it is shorter than it says");
    }
    return new EnumeratorState(
        TABLES.decode(3, Arrays.copyOfRange(bytes, Integer.BYTES, (int) end)),
        POSITIONS.decode(1, Arrays.copyOfRange(bytes, (int) end, bytes.length)));
  }
}
