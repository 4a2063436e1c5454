package dev.bergwatch.connectors.source.split;

import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.CursorFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One table's state in a checkpoint. It holds the cursor only as stored bytes, which are a tenth of
 * its size, and which every checkpoint can take as they are.
 */
public final class TableSplit {
  private static final String WHAT = "position of a table";
  private static final StateCodec<Fields> FIELDS =
      StateCodec.of(WHAT, Fields::write, in -> Fields.read(in, 1))
          .withPackedFormat(Fields::write, in -> Fields.read(in, 2))
          .withPackedFormat(Fields::write, in -> Fields.read(in, 3));

  public static final StateCodec<TableSplit> CODEC =
      new StateCodec<>(
          WHAT,
          split -> split.bytes,
          List.of(
              bytes -> new TableSplit(FIELDS.decode(1, bytes)),
              bytes -> new TableSplit(FIELDS.decode(2, bytes)),
              bytes -> new TableSplit(FIELDS.decode(3, bytes), bytes)));

  private final byte[] bytes;
  private final TableSummary summary;
  private final TableStatus status;
  private final @Nullable String token;
  private final long uncommittedSinceMs;

  private record Fields(
      Cursor cursor, TableStatus status, @Nullable String token, long uncommittedSinceMs) {
    void write(StateWriter out) {
      CursorFormat.write(out, cursor);
      status.write(out);
      out.optionalText(token).number(uncommittedSinceMs);
    }

    static Fields read(StateReader in, int format) {
      return new Fields(
          CursorFormat.read(in, format),
          TableStatus.read(in, format),
          format == 1 ? null : in.optionalText(),
          in.number());
    }
  }

  /**
   * @param token by which the catalog can answer that the cursor is still at the head
   * @param uncommittedSinceMs zero unless the table has events in a transaction that began no
   *     earlier
   */
  public TableSplit(
      Cursor cursor, TableStatus status, @Nullable String token, long uncommittedSinceMs) {
    this(new Fields(cursor, status, token, uncommittedSinceMs));
  }

  private TableSplit(Fields fields) {
    this(fields, encode(fields));
  }

  private TableSplit(Fields fields, byte[] bytes) {
    this.bytes = bytes;
    this.summary = TableSummary.of(fields.cursor());
    this.status = fields.status();
    // In most catalogs they are equal, and one string will do.
    this.token =
        Objects.equals(fields.token(), summary.metadataFile())
            ? summary.metadataFile()
            : fields.token();
    this.uncommittedSinceMs = fields.uncommittedSinceMs();
  }

  /** From what {@link #CODEC} wrote in this release. */
  static TableSplit of(byte[] bytes) {
    return new TableSplit(decode(bytes), bytes);
  }

  /** Decodes it anew at each call. */
  public Cursor cursor() {
    return decode(bytes).cursor();
  }

  public TableSummary summary() {
    return summary;
  }

  public TableStatus status() {
    return status;
  }

  public @Nullable String token() {
    return token;
  }

  public long uncommittedSinceMs() {
    return uncommittedSinceMs;
  }

  public void write(StateWriter out) {
    decode(bytes).write(out);
  }

  public static TableSplit read(StateReader in, int format) {
    return new TableSplit(Fields.read(in, format));
  }

  @Override
  public String toString() {
    return summary.name().key();
  }

  byte[] bytes() {
    return bytes;
  }

  private static byte[] encode(Fields fields) {
    try {
      return FIELDS.encode(fields);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Fields decode(byte[] bytes) {
    try {
      return FIELDS.decode(FIELDS.version(), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
