package dev.bergwatch.connectors.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Reads exactly the ranges asked for. The storage's failures are all unchecked, which tells them
 * from the checked ones that parquet-java throws for bytes it cannot parse.
 */
final class RangeReader implements AutoCloseable {
  /** The most that a length found in a file can make us allocate. */
  static final int MAX_RANGE_BYTES = 256 << 20;

  private static final int BLOCK_BYTES = 1024;

  private final long length;
  private final SeekableInputStream in;

  RangeReader(InputFile file) {
    this.length = file.getLength();
    this.in = file.newStream();
  }

  long length() {
    return length;
  }

  byte[] read(ByteRange range) {
    requireInFile(range);
    if (range.length() > MAX_RANGE_BYTES) {
      throw new UnreadableParquetException(
          UnreadableParquetException.TOO_LARGE,
          "bytes %s are more than the 256 MiB read at once".formatted(range));
    }
    byte[] bytes = new byte[(int) range.length()];
    try {
      if (in instanceof RangeReadable ranged && bytes.length > 0) {
        ranged.readFully(range.offset(), bytes);
      } else {
        in.seek(range.offset());
        IOUtil.readFully(in, bytes, 0, bytes.length);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes;
  }

  /** For a structure of unknown length that lies at the start of the range. */
  Window window(ByteRange range) {
    requireInFile(range);
    return new Window(range);
  }

  private void requireInFile(ByteRange range) {
    if (!new ByteRange(0, length).contains(range)) {
      throw new UnreadableParquetException(
          "out_of_bounds", "bytes %s are outside the file of %d bytes".formatted(range, length));
    }
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fetches a block at a time, and knows how far its reader came. */
  final class Window extends InputStream {
    private final ByteRange range;
    private ByteBuffer block = ByteBuffer.allocate(0);
    private long position;

    private Window(ByteRange range) {
      this.range = range;
      this.position = range.offset();
    }

    int consumed() {
      return Math.toIntExact(position - range.offset());
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int wanted) {
      if (!block.hasRemaining()) {
        if (position >= range.end()) {
          return -1;
        }
        long size = Math.min(Math.max(wanted, BLOCK_BYTES), range.end() - position);
        block = ByteBuffer.wrap(RangeReader.this.read(new ByteRange(position, size)));
      }
      int count = Math.min(wanted, block.remaining());
      block.get(into, offset, count);
      position += count;
      return count;
    }
  }
}
