package dev.bergwatch.connectors.source.split;

import dev.bergwatch.connectors.state.StateCodec;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * What Flink knows as a split: some tables that are stored, or sent to a reader, together.
 *
 * <p>Flink copies each split twice at every checkpoint, while the reader waits. The garbage
 * collector copies 100,000 small arrays again, and leaves a few large ones where they are.
 */
public record SplitBatch(List<TableSplit> tables) implements SourceSplit {
  private static final String WHAT = "batch of tables";

  /** A rescale moves whole batches, so a reader has one for each reader that there can be. */
  private static final int PER_READER = 128;

  /** Formats 1 and 2 are those of a single table. */
  public static final StateCodec<SplitBatch> CODEC =
      new StateCodec<>(
          WHAT,
          SplitBatch::encode,
          List.of(
              bytes -> new SplitBatch(List.of(TableSplit.CODEC.decode(1, bytes))),
              bytes -> new SplitBatch(List.of(TableSplit.CODEC.decode(2, bytes))),
              SplitBatch::decode));

  /** Divides one reader's tables. */
  public static List<SplitBatch> of(List<TableSplit> tables) {
    int count = Math.min(PER_READER, tables.size());
    List<SplitBatch> batches = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      int from = (int) (i * tables.size() / count);
      batches.add(new SplitBatch(tables.subList(from, (int) ((i + 1) * tables.size() / count))));
    }
    return batches;
  }

  public static List<TableSplit> tablesOf(List<SplitBatch> batches) {
    return batches.stream().flatMap(batch -> batch.tables.stream()).toList();
  }

  /**
   * The same for all. Flink uses it only for watermarks, which this source has none of, and to
   * register seven gauges per id, which Flink 2.1 never removes.
   */
  @Override
  public String splitId() {
    return "tables";
  }

  /** The tables' format and their number, then each with its length. */
  private byte[] encode() {
    int size = tables.stream().mapToInt(table -> Integer.BYTES + table.bytes().length).sum();
    ByteBuffer out = ByteBuffer.allocate(2 * Integer.BYTES + size);
    out.putInt(TableSplit.CODEC.version()).putInt(tables.size());
    tables.forEach(table -> out.putInt(table.bytes().length).put(table.bytes()));
    return out.array();
  }

  private static SplitBatch decode(byte[] bytes) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    List<TableSplit> tables = new ArrayList<>();
    try {
      int format = in.getInt();
      for (int left = in.getInt(); left > 0; left--) {
        int length = in.getInt();
        byte[] table = new byte[in.slice(in.position(), length).remaining()];
        in.get(table);
        tables.add(TableSplit.CODEC.decode(format, table));
      }
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      throw new IOException("The stored " + WHAT + " is damaged", e);
    }
    return new SplitBatch(tables);
  }
}
