package dev.bergwatch.connectors.source;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.CursorFormat;
import java.io.IOException;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** One table's state in a checkpoint. Immutable. */
public final class TableSplit implements SourceSplit {
  private final Cursor cursor;
  private final TableStatus standing;
  private final long uncommittedSinceMs;

  /** Most tables are idle, and are stored again unchanged by every checkpoint. */
  private volatile byte @Nullable [] stored;

  /**
   * The time is zero unless the table has events in a transaction that began no earlier than that.
   */
  TableSplit(Cursor cursor, TableStatus standing, long uncommittedSinceMs) {
    this.cursor = cursor;
    this.standing = standing;
    this.uncommittedSinceMs = uncommittedSinceMs;
  }

  /**
   * The same for all. Flink uses it only for watermarks, which this source has none of, and to
   * register seven gauges per id, which Flink 2.1 never removes.
   */
  @Override
  public String splitId() {
    return "tables";
  }

  Cursor cursor() {
    return cursor;
  }

  TableStatus standing() {
    return standing;
  }

  long uncommittedSinceMs() {
    return uncommittedSinceMs;
  }

  void write(StateWriter out) {
    CursorFormat.write(out, cursor);
    standing.write(out);
    out.number(uncommittedSinceMs);
  }

  static TableSplit read(StateReader in) {
    return new TableSplit(CursorFormat.read(in), TableStatus.read(in), in.number());
  }

  @Override
  public String toString() {
    return cursor.name().key();
  }

  static final class Serializer implements SimpleVersionedSerializer<TableSplit> {
    private static final String WHAT = "position of a table";

    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(TableSplit split) {
      byte[] bytes = split.stored;
      if (bytes == null) {
        StateWriter out = new StateWriter();
        split.write(out);
        bytes = out.toBytes();
        split.stored = bytes;
      }
      return bytes;
    }

    @Override
    public TableSplit deserialize(int version, byte[] bytes) throws IOException {
      StateReader.requireVersion(version, getVersion(), WHAT);
      return StateReader.read(bytes, WHAT, TableSplit::read);
    }
  }
}
