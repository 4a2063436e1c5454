package dev.bergwatch.connectors.manifest;

import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of an Avro container file, with failures sorted: what is wrong with the file is a
 * {@link LostFileException}, and what went wrong on the way here is an {@link
 * UncheckedIOException}.
 */
final class AvroInput implements AutoCloseable {
  private static final int BUFFER_BYTES = 16 << 10;

  private final Storage storage;
  private final String path;
  private final InputStream in;
  private long position;

  AvroInput(Storage storage, String path, InputStream in) {
    this.storage = storage;
    this.path = path;
    this.in = new BufferedInputStream(in, BUFFER_BYTES);
  }

  long position() {
    return position;
  }

  boolean atEnd() {
    try {
      in.mark(1);
      boolean end = in.read() < 0;
      in.reset();
      return end;
    } catch (IOException e) {
      throw failed(e);
    }
  }

  long readLong() {
    long bits = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = read(1)[0];
      bits |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return (bits >>> 1) ^ -(bits & 1);
      }
    }
    throw corrupt("it holds a number of more than 64 bits", null);
  }

  byte[] read(int count) {
    byte[] bytes = new byte[count];
    try {
      int got = in.readNBytes(bytes, 0, count);
      position += got;
      if (got < count) {
        throw truncated();
      }
      return bytes;
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /**
   * For a stream that ended too soon. A dropped connection can look the same, so storage is asked.
   */
  RuntimeException truncated() {
    if (storage.inputFile(path).getLength() > position) {
      return failed(new EOFException("the stream ended after " + position + " bytes"));
    }
    return corrupt("it is cut short after " + position + " bytes", null);
  }

  LostFileException corrupt(String why, @Nullable Throwable cause) {
    return LostFileException.corrupt(path, why, cause);
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw failed(e);
    }
  }

  UncheckedIOException failed(IOException cause) {
    return new UncheckedIOException("Cannot read " + path, cause);
  }
}
