package dev.bergwatch.connectors.state;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Collects the noise of a {@link Packing}. */
final class NoiseWriter {
  private long[] values = new long[16];
  private int size;

  void add(long value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, 2 * size);
    }
    values[size++] = value;
  }

  /** Whether they were added. */
  boolean addUnlessLast(long... more) {
    if (Arrays.equals(values, Math.max(0, size - more.length), size, more, 0, more.length)) {
      return false;
    }
    for (long value : more) {
      add(value);
    }
    return true;
  }

  byte[] toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(size * Long.BYTES);
    bytes.asLongBuffer().put(values, 0, size);
    return bytes.array();
  }
}
