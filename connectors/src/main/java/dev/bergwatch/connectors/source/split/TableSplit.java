package dev.bergwatch.connectors.source.split;

import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.CursorFormat;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.connector.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/**
 * One table's state in a checkpoint.
 *
 * @param uncommittedSinceMs zero unless the table has events in a transaction that began no earlier
 * @param encoded its bytes, once a checkpoint has asked for them
 */
public record TableSplit(
    Cursor cursor,
    TableStatus status,
    long uncommittedSinceMs,
    AtomicReference<byte @Nullable []> encoded)
    implements SourceSplit {
  public static final StateCodec<TableSplit> CODEC =
      StateCodec.of("position of a table", TableSplit::write, in -> read(in, 1))
          .withNextFormat(in -> read(in, 2))
          .caching(TableSplit::encoded);

  public TableSplit(Cursor cursor, TableStatus status, long uncommittedSinceMs) {
    this(cursor, status, uncommittedSinceMs, new AtomicReference<>());
  }

  /**
   * The same for all. Flink uses it only for watermarks, which this source has none of, and to
   * register seven gauges per id, which Flink 2.1 never removes.
   */
  @Override
  public String splitId() {
    return "tables";
  }

  public void write(StateWriter out) {
    CursorFormat.write(out, cursor);
    status.write(out);
    out.number(uncommittedSinceMs);
  }

  public static TableSplit read(StateReader in, int format) {
    return new TableSplit(CursorFormat.read(in), TableStatus.read(in, format), in.number());
  }

  @Override
  public String toString() {
    return cursor.name().key();
  }
}
